/*
 * Keeps the parts of a page that have the class `live` up to date, and shows times in the user's locale.
 * While any part has `data-live="true"`, this fetches the whole page again and swaps in the parts that have changed.
 */
window.liveParts = (() => {
  const byId = (id) => document.getElementById(id);
  const FOCUSABLE = 'a, button, input, [tabindex]';
  const TABLE_SCROLLER = '.ui-datatable-tablewrapper';
  let pollTimer;

  function showLocalTimes(root) {
    const { lang, dataset } = document.documentElement;
    const locales = [...navigator.languages.filter((tag) => tag.startsWith(lang)), lang];
    const format = { dateStyle: 'medium', timeStyle: 'medium', timeZone: dataset.zone };
    for (const time of root.querySelectorAll('time')) {
      try {
        const text = new Date(time.dateTime).toLocaleString(locales, format);
        Object.assign(time, { title: time.textContent, textContent: text });
      } catch {
        // The browser does not know the time zone, so the portal's text stays.
      }
    }
  }

  /* Returns a key that finds the same link, checkbox or button in the next version of a list, even if its row moves. */
  function keyOf(element) {
    const attributes = ['id', 'href', 'name', 'value'].map((name) => element.getAttribute(name));
    return JSON.stringify([element.tagName, ...attributes, element.dataset]);
  }

  const isScrolledUp = (log) => log.scrollTop + log.clientHeight < log.scrollHeight - 20;

  /*
   * Replaces a part, and keeps the focus, the checked boxes and the place in a wide table or a log.
   * A part in which text is selected waits for a later poll, unless none will come.
   */
  function replacePart(part, fresh, isLastPoll) {
    showLocalTimes(fresh);
    // PrimeFaces' scripts have a new nonce in each answer, and would not run.
    for (const script of fresh.querySelectorAll('script')) script.remove();
    const selection = getSelection();
    const hasSelection = !selection.isCollapsed && part.contains(selection.anchorNode);
    if (part.outerHTML === fresh.outerHTML || (hasSelection && !isLastPoll)) return;

    const focusedKey = part.contains(document.activeElement) && keyOf(document.activeElement);
    const scrolledLogs = [...part.querySelectorAll('.log')].filter(isScrolledUp);
    const scrollTops = new Map(scrolledLogs.map((log) => [log.id, log.scrollTop]));
    const scrollLefts = [...part.querySelectorAll(TABLE_SCROLLER)].map((table) => table.scrollLeft);
    const checked = [...part.querySelectorAll('input:checked')].map((checkbox) => checkbox.value);

    for (const checkbox of fresh.querySelectorAll('input[type=checkbox]')) {
      checkbox.checked = checked.includes(checkbox.value);
    }
    part.replaceWith(fresh);
    for (const log of fresh.querySelectorAll('.log')) log.scrollTop = scrollTops.get(log.id) ?? log.scrollHeight;
    for (const [index, table] of fresh.querySelectorAll(TABLE_SCROLLER).entries()) {
      table.scrollLeft = scrollLefts[index] ?? 0;
    }
    const focused = [...fresh.querySelectorAll(FOCUSABLE)].find((element) => keyOf(element) === focusedKey);
    focused?.focus({ preventScroll: true });
  }

  async function refresh() {
    clearTimeout(pollTimer);
    try {
      const response = await fetch(location.href, { headers: { 'X-Berth-Poll': '1' } });
      if (response.redirected) return location.reload();
      if (!response.ok) throw new Error(response.statusText);
      const page = new DOMParser().parseFromString(await response.text(), 'text/html');
      const isLastPoll = !page.querySelector('[data-live=true]');
      for (const part of document.querySelectorAll('.live')) {
        replacePart(part, page.getElementById(part.id), isLastPoll);
      }
      if (byId('status')?.dataset.cancellable === 'false') byId('cancel')?.remove();
      byId('offline').hidden = true;
    } catch {
      byId('offline').hidden = false;
    }
    schedulePoll();
  }

  /* Polls each second at first, and slows down to every 2 seconds on a job's page and every 5 on the others. */
  function schedulePoll() {
    clearTimeout(pollTimer);
    if (!document.querySelector('[data-live=true]') || document.hidden) return;
    pollTimer = setTimeout(refresh, Math.min(byId('status') ? 2000 : 5000, 1000 + performance.now() / 30));
  }

  /*
   * Faces posts a form to the bare path of its page, and polls of the answer would then lack the query.
   * The job form needs no change, since no post replaces its page.
   */
  function keepQueryInForms() {
    if (byId('boxes')) return;
    const address = location.pathname + location.search.replace(/[?&]expired=1$/, '');
    const facesForms = document.querySelectorAll('main form[method=post][action*=".xhtml"]');
    for (const form of facesForms) form.setAttribute('action', address);
  }

  /* The portal formats times in this zone, unless the user has chosen one. */
  function sendTimeZone() {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    // biome-ignore lint/suspicious/noDocumentCookie: The Cookie Store API needs HTTPS, and a portal may lack that.
    document.cookie = `berth-zone=${timeZone}; path=/; max-age=31536000; samesite=lax`;
  }

  document.addEventListener('visibilitychange', schedulePoll);
  window
    .jQuery?.(document)
    .on('pfAjaxError', () => {
      byId('offline').hidden = false;
    })
    .on('pfAjaxSuccess', (_event, xhr) => {
      byId('offline').hidden = !xhr.responseText?.includes('<error-name>');
    });

  keepQueryInForms();
  sendTimeZone();
  showLocalTimes(document);
  for (const log of document.querySelectorAll('.log')) log.scrollTop = log.scrollHeight;
  schedulePoll();

  return { refresh };
})();
