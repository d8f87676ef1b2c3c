/* Makes the buttons of all pages ask for confirmation, stand in for hidden Faces buttons, and ignore a second click. */
(() => {
  /* The forms whose answer the browser is waiting for. */
  const submitting = new Set();

  /*
   * Presses the hidden Faces button that `data-press` names. The other data attributes fill the hidden fields of its
   * form, which is how a button in a list says which row it belongs to.
   */
  function pressHiddenButton({ dataset }) {
    const hidden = document.getElementById(dataset.press);
    for (const [name, value] of Object.entries(dataset)) {
      hidden.form.querySelector(`input[type=hidden][name=${name}]`)?.setAttribute('value', value);
    }
    hidden.click();
  }

  /* The second click may land on a new page or row that the first one brought, so the form's state cannot catch it. */
  function ignoreSecondClick(event) {
    if (event.detail < 2 || !event.target.closest('button, input[type=submit], .ui-commandlink, a[download]')) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /* A second submit would replace the first one's answer. The job form is exempt, since it submits only to download. */
  function ignoreSecondSubmit(event) {
    const form = event.target;
    if (event.defaultPrevented || form.getAttribute('method') !== 'post') return;
    if (form === document.getElementById('job')) return;
    if (submitting.has(form)) event.preventDefault();
    submitting.add(form);
  }

  window.addEventListener('click', ignoreSecondClick, true);
  window.addEventListener('submit', ignoreSecondSubmit);

  // A form may be submitted again once the user has come back to its page, or has stopped waiting for the answer.
  window.addEventListener('pageshow', (event) => event.persisted && submitting.clear());
  window.navigation?.addEventListener('navigateerror', () => submitting.clear());
  document.addEventListener('keydown', (event) => event.key === 'Escape' && submitting.clear());

  document.addEventListener('click', async (event) => {
    const button = event.target;
    const { confirm: question, press } = button.dataset;
    if (question) {
      event.preventDefault();
      if (!(await askUser(question, button.textContent.trim() || button.value))) return;
    }
    if (press) pressHiddenButton(button);
    else if (question) button.form.requestSubmit(button);
  });

  document.addEventListener('input', ({ target }) => {
    if (target.id !== 'choose-all') return;
    for (const checkbox of document.querySelectorAll('[name=chosen]')) checkbox.checked = target.checked;
  });

  // The answer to a form may be far down the page.
  document.querySelector('main .notice[role]:not([hidden])')?.scrollIntoView({ block: 'nearest' });
})();
