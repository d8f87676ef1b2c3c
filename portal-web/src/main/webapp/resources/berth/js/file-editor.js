/* Runs the dialog of the job form in which the user writes or edits a small attached file. */
(() => {
  const editor = document.getElementById('editor');
  const form = document.getElementById('editor-form');
  const discardButton = document.getElementById('discard-text');
  const notice = editor.querySelector('.notice');
  const nameField = form.elements.namedItem('name');
  const { original: oldNameField, text: textField } = form.elements;
  /* A text area turns each line end into \n, so a file that had \r\n gets them back when it is saved. */
  let hadCrlf = false;
  let textAtOpening = '';

  /* Opens the editor on an attached file, or on a new one if `name` is empty. */
  async function open(name) {
    const refuseBinary = () => attachments.showErrors(`${name}: ${form.dataset.notText}`);
    let text = '';
    if (name) {
      try {
        const answer = await attachments.read(name);
        if (!answer.ok) return attachments.showErrors(await answer.text());
        text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(await answer.arrayBuffer());
      } catch {
        return refuseBinary();
      }
    }
    if (text.includes('\0')) return refuseBinary();
    hadCrlf = text.includes('\r\n');
    nameField.value = name;
    oldNameField.value = name;
    textField.value = text;
    textAtOpening = textField.value;
    notice.hidden = true;
    // PrimeFaces would move the focus only a moment later, when the user may be typing already.
    PF('editor').applyFocus = () => nameField.focus();
    return PF('editor').show();
  }

  function close() {
    PF('editor').hide();
    form.reset();
    drafts.save();
  }

  async function discard() {
    const isUnchanged = textField.value === textAtOpening;
    if (isUnchanged || (await askUser(form.dataset.discardQuestion, discardButton.textContent))) close();
  }

  /* The dialog stays open until the portal has stored the text, so that a failure loses nothing. */
  async function save() {
    const name = nameField.value;
    const oldName = oldNameField.value;
    const text = hadCrlf ? textField.value.replaceAll('\n', '\r\n') : textField.value;
    const replacesAnother = name !== oldName && (await attachments.exists(name));
    if (replacesAnother && !(await attachments.mayReplace(name))) return;
    const errors = await attachments.saveText(name, oldName, text);
    Object.assign(notice, { textContent: errors, hidden: !errors });
    if (!errors) close();
  }

  document.addEventListener('click', ({ target }) => 'edit' in target.dataset && open(target.dataset.edit));
  discardButton.addEventListener('click', discard);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    save();
  });
  editor.addEventListener('keydown', (event) => {
    if (event.key !== 'Escape') return;
    // The same key press would otherwise close the question at once.
    event.stopPropagation();
    discard();
  });
})();
