/* Keeps what is typed into a page, in this tab alone, and puts it back after a login or a reload has come between. Passwords are never kept. */
(() => {
  const STORE = 'berth-draft';
  const { user } = document.documentElement.dataset;
  const address = new URL(location.href);
  const expired = address.searchParams.has('expired');
  address.searchParams.delete('expired');

  const here = () => {
    const query = new URLSearchParams(location.search);
    query.delete('upload');
    return `${location.pathname}?${query}`;
  };
  const isTick = (box) => ['checkbox', 'radio'].includes(box.type);
  const keyOf = (box) => [box.form.getAttribute('id'), box.name, isTick(box) ? box.value : ''].join('/');
  const boxes = () => [...document.querySelectorAll('main :is(input, textarea, select)[name]')]
    .filter((box) => box.form && box.form.getAttribute('method') !== 'get' && !['hidden', 'password', 'file', 'submit'].includes(box.type));

  function store(draft) {
    try {
      sessionStorage.setItem(STORE, JSON.stringify(draft));
    } catch {
      // The browser has no room, or allows no storage.
    }
  }

  function take() {
    try {
      const draft = JSON.parse(sessionStorage.getItem(STORE));
      sessionStorage.removeItem(STORE);
      return draft;
    } catch {
      return null;
    }
  }

  function save() {
    if (!user) return;
    const jobBoxes = boxes().filter((box) => box.closest('#boxes') && (box.checked || !isTick(box)));
    store({
      user,
      page: here(),
      values: Object.fromEntries(boxes().filter((box) => !box.closest('#boxes')).map((box) => [keyOf(box), isTick(box) ? box.checked : box.value])),
      job: jobBoxes.map((box) => ({ name: `kept.${box.name}`, value: box.value })),
      dialog: document.querySelector('dialog[open]')?.id,
    });
  }

  function restore(draft) {
    store({ ...draft, interrupted: false });
    boxes().filter((box) => keyOf(box) in draft.values).forEach((box) => { box[isTick(box) ? 'checked' : 'value'] = draft.values[keyOf(box)]; });
    // Which boxes the job form has depends on what is in them, so the portal fills it.
    if (draft.job.length) jQuery(() => restoreBoxes(draft.job));
    document.getElementById(draft.dialog)?.showModal();
    document.getElementById('restored').hidden = false;
  }

  // This also keeps a reload from sending a form again.
  history.replaceState(null, '', expired ? address : location.href);
  const draft = take();
  if (draft && !user) {
    store({ ...draft, interrupted: true });
    document.getElementById('kept')?.removeAttribute('hidden');
  } else if (draft?.user === user && draft?.page === here() && (draft.interrupted || expired || performance.getEntriesByType('navigation')[0]?.type === 'reload')) {
    restore(draft);
  }

  document.addEventListener('input', save);
  document.addEventListener('close', save, true);
  document.getElementById('session')?.addEventListener('submit', take);
  window.jQuery?.(document).on('pfAjaxUpdated', save);
})();
