/* Draws the plot of a results table with PrimeFaces' Chart.js, and again whenever a poll brings other points. */
jQuery(() => {
  const byId = (id) => document.getElementById(id);
  // Faces adds this script also to a page that has no plot.
  if (!byId('chart')) return;
  // These colours stay apart for the colour-blind, and show on a light and on a dark page.
  const COLORS = ['#2f8fc4', '#e69f00', '#009e73', '#cc79a7', '#d55e00', '#8d7be0'];
  const SHAPES = ['circle', 'rect'];
  const MAX_POINTS_JOINED = 500;

  /* A run that did not succeed is a cross, and no line leads through it. */
  function datasetsOf({ label, points }, index) {
    const color = COLORS[index % COLORS.length];
    const common = { label, borderColor: color, backgroundColor: color };
    const succeeded = points.filter((point) => !point.failed);
    const failed = points.filter((point) => point.failed);
    const hasOneValueEach = new Set(succeeded.map((point) => point.x)).size === succeeded.length;
    const few = points.length <= MAX_POINTS_JOINED;
    return [
      {
        ...common,
        data: succeeded,
        showLine: few && hasOneValueEach,
        borderWidth: 2,
        pointRadius: few ? 4 : 1,
        pointStyle: SHAPES[Math.floor(index / COLORS.length)],
      },
      { ...common, data: failed, pointStyle: 'crossRot', pointRadius: 7, borderWidth: 2 },
    ];
  }

  function draw() {
    const part = byId('plot');
    if (!part.dataset.plot) return;
    const { x, y, lines } = JSON.parse(part.dataset.plot);
    const { color } = getComputedStyle(part);
    const axis = ({ title, type }) => ({
      type,
      title: { display: true, text: title, color },
      ticks: { color, format: { useGrouping: false } },
      grid: { color: '#88888833' },
    });
    const describe = ({ raw }) =>
      `${part.dataset.run} ${raw.run}: ${raw.x}, ${raw.y}${raw.failed ? ` (${part.dataset.failed})` : ''}`;
    const { chart } = PF('plot');
    chart.data = { labels: [], datasets: lines.flatMap(datasetsOf) };
    chart.options = {
      animation: false,
      maintainAspectRatio: false,
      locale: 'en',
      scales: { x: { ...axis(x), offset: x.type === 'category' }, y: axis(y) },
      plugins: {
        legend: {
          display: lines.length > 1,
          labels: { color, usePointStyle: true, filter: (item) => item.datasetIndex % 2 === 0 },
        },
        tooltip: { callbacks: { label: describe } },
      },
    };
    chart.update();
  }

  // PrimeFaces makes its widgets in a later handler of the same event.
  setTimeout(draw);
  new MutationObserver(draw).observe(byId('plotting'), { childList: true });
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', draw);
});
