/* Shows how far an upload or a change to several files is, and warns against leaving the page meanwhile. */
window.transfer = (() => {
  const byId = (id) => document.getElementById(id);
  const UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const panel = byId('transfer');

  function size(bytes) {
    const power = Math.min(UNITS.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
    return `${Number((bytes / 1024 ** power).toFixed(1))} ${UNITS[power]}`;
  }

  function show(name, done, total, format) {
    const percent = total ? Math.floor((100 * done) / total) : 0;
    byId('transfer-name').textContent = name;
    byId('transfer-amount').textContent = `${format(done)} ${panel.dataset.of} ${format(total)} (${percent}%)`;
    panel.hidden = false;
    PF('transfer').setValue(percent, 0);
  }

  window.addEventListener('beforeunload', (event) => panel.hidden || event.preventDefault());

  return {
    showBytes: (name, done, total) => show(name, done, total, size),
    showCount: (name, done, total) => show(name, done, total, String),
    hide() {
      panel.hidden = true;
    },
  };
})();
