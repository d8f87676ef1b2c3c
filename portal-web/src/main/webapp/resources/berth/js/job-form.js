/* Runs the job form: asks for a new plan as the user types, and submits the job. */
window.jobForm = (() => {
  const byId = (id) => document.getElementById(id);
  const REPLAN_DELAY_MS = 250;
  const ASK_DELAY_MS = 700;
  const MAX_ASKS = 30;
  let replanTimer;
  let askTimer;
  let asks = 0;

  /* The schedulers are asked once the plan has stood for a moment, and so not at each key. */
  function askAgainIf(wanted) {
    clearTimeout(askTimer);
    if (wanted && asks++ < MAX_ASKS) askTimer = setTimeout(() => askSchedulers(), ASK_DELAY_MS);
  }

  function askAboutNewPlan() {
    asks = 0;
    askAgainIf(true);
  }

  function openFilledSections() {
    for (const section of document.querySelectorAll('.collapsible')) {
      if ([...section.querySelectorAll('input, textarea, select')].some((field) => field.value)) section.open = true;
    }
  }

  function showFirstError() {
    const error = [...document.querySelectorAll('.field-error')].find((each) => each.textContent);
    const field = error?.parentElement.querySelector('input, textarea');
    (field ?? byId('verdict')).scrollIntoView({ block: 'center' });
    field?.focus();
  }

  function focusPlan() {
    byId('verdict').focus({ preventScroll: true });
  }

  // A new plan can scroll the form by a few pixels, which would otherwise close the list of suggestions.
  PrimeFaces.hideOverlaysOnViewportChange = false;

  /* Suggestions that arrive after the user has left the field would cover the next one. */
  function hideLateSuggestions() {
    if (document.activeElement !== byId('softenv_input')) PF('software').hide();
  }

  /* Runs `replace`, after asking if the user has typed into the form. */
  async function replaceForm(replace) {
    const texts = byId('job').dataset;
    if (!drafts.isTyped() || (await askUser(texts.replaceQuestion, texts.replace))) replace();
  }

  function finishPaste() {
    PF('paste').hide();
    byId('paste:text').value = '';
    drafts.markTyped();
  }

  /* Waits for the uploads that are under way, and does not submit if one of them fails. */
  async function submit() {
    clearTimeout(replanTimer);
    const uploadError = byId('attach-error');
    const hadError = Boolean(uploadError.textContent);
    await attachments.whenUploaded();
    if (uploadError.textContent && !hadError) uploadError.scrollIntoView({ block: 'center' });
    else submitJob([{ name: 'shownQueue', value: byId('verdict').dataset.queue ?? '' }]);
  }

  document.addEventListener('click', (event) => {
    const { command, id } = event.target.dataset;
    if (event.target.matches('.examples a') && drafts.isTyped()) {
      event.preventDefault();
      replaceForm(() => location.assign(event.target.href));
    }
    // A button in one of the form's lists sends the id of its row to a p:remoteCommand.
    if (command) window[command]([{ name: 'row', value: id }]);
  });
  document.addEventListener('input', ({ target }) => {
    if (!target.closest('#boxes') || ['radio', 'file'].includes(target.type)) return;
    clearTimeout(askTimer);
    clearTimeout(replanTimer);
    replanTimer = setTimeout(() => replan(), REPLAN_DELAY_MS);
  });
  // Enter in a field must not submit the job, since that spends the user's core hours.
  document.addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && event.target.matches('#boxes input[type=text]')) event.preventDefault();
  });
  byId('open-paste').addEventListener('click', () => PF('paste').show());
  jQuery(document).on('pfAjaxComplete', openFilledSections);

  jQuery(document).on('pfAjaxComplete', askAboutNewPlan);
  openFilledSections();
  askAboutNewPlan();

  return {
    submit,
    showFirstError,
    focusPlan,
    hideLateSuggestions,
    paste: () => replaceForm(() => loadPasted()),
    finishPaste,
    askAgainIf,
  };
})();
