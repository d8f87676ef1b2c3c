/* What the pages do in the browser: re-plan as the user types, and keep live parts fresh. */
const berth = (() => {
  const byId = (id) => document.getElementById(id);
  const FOCUSABLE = 'a, button, input, [tabindex]';
  let typing;
  let polling;

  function showLocalTimes(root) {
    const { lang, dataset } = document.documentElement;
    const locales = [...navigator.languages.filter((tag) => tag.startsWith(lang)), lang];
    root.querySelectorAll('time').forEach((time) => {
      try {
        const text = new Date(time.dateTime).toLocaleString(locales, { dateStyle: 'medium', timeStyle: 'medium', timeZone: dataset.zone });
        Object.assign(time, { title: time.textContent, textContent: text });
      } catch {
        // The browser does not know the zone, so the portal's words stay.
      }
    });
  }

  /* Leaves a part alone if it is unchanged or in use, and keeps the place in a log that the reader has scrolled up. */
  function replacePart(part, fresh, isLast) {
    showLocalTimes(fresh);
    const selection = getSelection();
    const inUse = !selection.isCollapsed && part.contains(selection.anchorNode);
    if (part.outerHTML === fresh.outerHTML || (inUse && !isLast)) return;
    const focused = [...part.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
    const scrolledUp = [...part.querySelectorAll('.log')]
      .filter((log) => log.scrollTop + log.clientHeight < log.scrollHeight - 20)
      .map((log) => [log.id, log.scrollTop]);
    const ticked = [...part.querySelectorAll('input:checked')].map((box) => box.value);
    fresh.querySelectorAll('input[type=checkbox]').forEach((box) => { box.checked = ticked.includes(box.value); });
    part.replaceWith(fresh);
    fresh.querySelectorAll('.log').forEach((log) => { log.scrollTop = new Map(scrolledUp).get(log.id) ?? log.scrollHeight; });
    fresh.querySelectorAll(FOCUSABLE)[focused]?.focus({ preventScroll: true });
  }

  async function refresh() {
    clearTimeout(polling);
    try {
      const response = await fetch(location.href, { headers: { 'X-Berth-Poll': '1' } });
      if (response.redirected) return location.reload();
      if (!response.ok) throw new Error(response.statusText);
      const page = new DOMParser().parseFromString(await response.text(), 'text/html');
      const isLast = !page.querySelector('[data-live=true]');
      document.querySelectorAll('.live').forEach((part) => replacePart(part, page.getElementById(part.id), isLast));
      if (byId('status')?.dataset.cancellable === 'false') byId('cancel')?.remove();
      byId('offline').hidden = true;
    } catch {
      byId('offline').hidden = false;
    }
    poll();
  }

  function poll() {
    clearTimeout(polling);
    if (!document.querySelector('[data-live=true]') || document.hidden) return;
    polling = setTimeout(refresh, Math.min(byId('status') ? 2000 : 5000, 1000 + performance.now() / 30));
  }

  function revealMore() {
    document.querySelectorAll('.folding').forEach((part) => {
      if ([...part.querySelectorAll('input, textarea, select')].some((box) => box.value)) part.open = true;
    });
  }

  function showFirstError() {
    const error = [...document.querySelectorAll('.field-error')].find((each) => each.textContent);
    (error?.parentElement.querySelector('input, textarea') ?? byId('verdict')).scrollIntoView({ block: 'center' });
    error?.parentElement.querySelector('input, textarea').focus();
  }

  /* Waits for files that are on their way, and does not go on without one of them. */
  async function submit() {
    clearTimeout(typing);
    const errorBefore = byId('attach-error').textContent;
    await attachments.settled();
    if (byId('attach-error').textContent && !errorBefore) return byId('attach-error').scrollIntoView({ block: 'center' });
    submitJob([{ name: 'shownQueue', value: byId('verdict').dataset.queue ?? '' }]);
  }

  /* A button in a live part or a list stands in for a form's own, and fills that form's fields from its data. */
  function press(button) {
    const real = byId(button.dataset.press);
    Object.entries(button.dataset).forEach(([name, value]) => real.form.querySelector(`input[type=hidden][name=${name}]`)?.setAttribute('value', value));
    real.click();
  }

  document.addEventListener('click', (event) => {
    if (event.target.dataset.confirm && !confirm(event.target.dataset.confirm)) event.preventDefault();
    else if (event.target.dataset.press) press(event.target);
  });
  document.addEventListener('input', (event) => {
    if (event.target.id === 'choose-all') document.querySelectorAll('[name=chosen]').forEach((box) => { box.checked = event.target.checked; });
    if (!event.target.closest('#boxes') || ['radio', 'file'].includes(event.target.type)) return;
    clearTimeout(typing);
    typing = setTimeout(() => replan(), 250);
  });
  document.addEventListener('keydown', (event) => {
    // Enter in a box never spends an allocation.
    if (event.key === 'Enter' && event.target.matches('#boxes input[type=text]')) event.preventDefault();
  });
  byId('open-paste')?.addEventListener('click', () => PF('paste').show());
  document.addEventListener('visibilitychange', poll);
  window.jQuery?.(document)
    .on('pfAjaxComplete', revealMore)
    .on('pfAjaxError', () => { byId('offline').hidden = false; })
    .on('pfAjaxSuccess', (event, xhr) => { byId('offline').hidden = !xhr.responseText?.includes('<error-name>'); });

  // The page that answers a form keeps the address, which its live parts are fetched by. The job form is never left that way.
  if (!byId('boxes')) document.querySelectorAll('main form[method=post]').forEach((form) => form.setAttribute('action', location.pathname + location.search.replace(/[?&]expired=1$/, '')));
  document.cookie = `berth-zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;
  document.querySelector('main .notice[role]:not([hidden])')?.scrollIntoView({ block: 'nearest' });
  showLocalTimes(document);
  document.querySelectorAll('.log').forEach((log) => { log.scrollTop = log.scrollHeight; });
  revealMore();
  poll();
  return { refresh, submit, showFirstError };
})();
