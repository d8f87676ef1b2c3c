/*
 * Keeps what is typed into a page, and puts it back after Back, a reload or a new login. Secrets are never kept.
 * Drafts are in the tab's session storage, and each entry of the tab's history has its own.
 */
window.drafts = (() => {
  const DRAFTS_KEY = 'berth-drafts';
  /* The key under which the storage has the id of the last page that a signed-in user saw. */
  const LAST_PAGE_KEY = 'berth-drafts-page';
  const MAX_DRAFTS = 20;
  const byId = (id) => document.getElementById(id);
  const { user } = document.documentElement.dataset;

  const address = new URL(location.href);
  const expired = address.searchParams.has('expired');
  const requestedId = address.searchParams.get('draft');
  address.searchParams.delete('expired');
  address.searchParams.delete('draft');
  const isNewVisit = performance.getEntriesByType('navigation')[0]?.type === 'navigate';
  const id = requestedId ?? (isNewVisit ? null : history.state?.draft) ?? `${Date.now()}-${Math.random()}`;

  /* Whether the user has typed into the job form. */
  let typed = false;
  /* Whether the page's form has been submitted since it last changed. */
  let sent = false;

  /* Returns the path and query that identify this page. The key of an upload is no part of them. */
  function currentPage() {
    const query = new URLSearchParams(location.search);
    query.delete('upload');
    return `${location.pathname}?${query}`;
  }

  const isCheckable = (field) => ['checkbox', 'radio'].includes(field.type);
  const isInJobForm = (field) => Boolean(field.closest('#boxes'));
  const keyOf = (field) => [field.form.getAttribute('id'), field.name, isCheckable(field) ? field.value : ''].join('/');
  /* A p:autoComplete adds a suffix to the name of its input. */
  const jobFieldName = (field) => field.name.replace(/_input$/, '');
  const valueProperty = (field) => (isCheckable(field) ? 'checked' : 'value');

  function keptFields() {
    return [...document.querySelectorAll('main :is(input, textarea, select)[name]:not([data-secret])')]
      .filter((field) => field.form && field.form.getAttribute('method') !== 'get')
      .filter((field) => !['hidden', 'password', 'file', 'submit'].includes(field.type));
  }

  function isChanged(field) {
    if (field.options) {
      const defaultIndex = [...field.options].findIndex((option) => option.defaultSelected);
      return field.selectedIndex !== Math.max(0, defaultIndex);
    }
    return isCheckable(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
  }

  /* Returns the stored drafts, with the newest last. */
  function load() {
    try {
      return JSON.parse(sessionStorage.getItem(DRAFTS_KEY)) ?? [];
    } catch {
      return [];
    }
  }

  /* Stores the newest drafts. If the storage is full, this drops the oldest until the rest fit. */
  function store(all) {
    try {
      sessionStorage.setItem(DRAFTS_KEY, JSON.stringify(all.slice(-MAX_DRAFTS)));
    } catch {
      if (all.length > 1) store(all.slice(1));
    }
  }

  function save() {
    if (!user) return;
    const changed = keptFields().filter((field) => !isInJobForm(field) && isChanged(field));
    const jobFields = keptFields().filter((field) => isInJobForm(field) && (field.checked || !isCheckable(field)));
    const files = [...document.querySelectorAll('#attached [data-version]')];
    const draft = {
      id,
      user,
      sent,
      typed,
      page: currentPage(),
      url: location.href,
      values: Object.fromEntries(changed.map((field) => [keyOf(field), field[valueProperty(field)]])),
      job: [
        ...jobFields.map((field) => ({ name: `kept.${jobFieldName(field)}`, value: field.value })),
        ...files.map(({ dataset }) => ({ name: `kept-file.${dataset.name}`, value: dataset.version })),
      ],
      dialog: document.querySelector('.ui-dialog.in-draft[aria-hidden=false]')?.id,
    };
    const others = load().filter((each) => each.id !== id);
    store(changed.length || jobFields.length ? [...others, draft] : others);
  }

  function restore(draft) {
    typed = draft.typed;
    for (const field of keptFields()) {
      if (keyOf(field) in draft.values) field[valueProperty(field)] = draft.values[keyOf(field)];
    }
    // Which fields the job form shows depends on their values, so the portal fills that form.
    if (draft.job.length) jQuery(() => restoreDraft(draft.job));
    if (draft.dialog) jQuery(() => PF(draft.dialog).show());
    byId('restored').hidden = false;
  }

  function addressOf(draft) {
    const url = new URL(draft.url);
    url.searchParams.set('draft', draft.id);
    return url;
  }

  function linkToUnsentForm(draft) {
    byId('unsent').querySelector('a').href = addressOf(draft);
    byId('unsent').hidden = false;
  }

  /* On the sign-in page, marks the draft of the page that the user was sent away from. */
  function markInterrupted() {
    const lastPageId = sessionStorage.getItem(LAST_PAGE_KEY);
    store(load().map((draft) => ({ ...draft, interrupted: draft.interrupted || draft.id === lastPageId })));
    if (load().some((draft) => draft.interrupted)) byId('kept')?.removeAttribute('hidden');
  }

  /* Restores this page's draft. If there is none, a new job form links to the last one that was left unsent. */
  function resume() {
    const own = load().filter((draft) => draft.user === user);
    const lastPageId = sessionStorage.getItem(LAST_PAGE_KEY);
    const isResumable = (each) =>
      each.interrupted || (expired && each.id === lastPageId) || (each.id === id && !each.sent);
    const draft = own.findLast((each) => each.page === currentPage() && isResumable(each));
    // A form that was submitted and answered needs no draft.
    const others = own.filter((each) => each !== draft && (!each.sent || each.interrupted));
    store(draft ? [...others, { ...draft, id, sent: false, interrupted: false }] : others);
    sessionStorage.setItem(LAST_PAGE_KEY, id);

    const unsent = others.findLast((each) => each.typed);
    const uploadOf = (url) => new URL(url).searchParams.get('upload');
    // The portal finds a form's files by the key in its address, so the draft needs the address that it had.
    if (draft && uploadOf(draft.url) !== uploadOf(location.href)) location.replace(addressOf({ ...draft, id }));
    else if (draft) restore(draft);
    else if (unsent && byId('unsent')) linkToUnsentForm(unsent);
  }

  function markSent() {
    sent = true;
    save();
  }

  // Replacing the history entry also keeps a reload from posting a form again.
  history.replaceState({ draft: id }, '', expired || requestedId ? address : location.href);
  try {
    if (user) resume();
    else markInterrupted();
  } catch (failure) {
    // The browser may allow no storage.
    if (!(failure instanceof DOMException)) throw failure;
  }

  document.addEventListener('input', ({ target }) => {
    typed ||= isInJobForm(target);
    sent = false;
    save();
  });
  window.addEventListener('submit', (event) => {
    if (event.target === byId('sign-out')) store([]);
    else if (!event.defaultPrevented && event.target.getAttribute('method') === 'post' && !byId('boxes')) markSent();
  });
  window
    .jQuery?.(document)
    .on('pfAjaxUpdated', save)
    .on('pfAjaxSuccess', (_event, xhr) => /<redirect url="[^"?]*\/job\.xhtml/.test(xhr.responseText) && markSent());

  return {
    save,
    /* Saves the job form after text or files have reached it without an input event. */
    markTyped() {
      typed = true;
      save();
    },
    isTyped: () => typed,
  };
})();
