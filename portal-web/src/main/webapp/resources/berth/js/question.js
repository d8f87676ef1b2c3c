/*
 * Asks a question in the page's dialog. `yes` and `no` label the buttons, and `initial` adds a text field.
 * It resolves to what is typed, or without `initial` to true. It resolves to null if the user declines.
 */
window.askUser = (() => {
  const byId = (id) => document.getElementById(id);
  const form = byId('question-form');
  const input = byId('question-input');
  let settle = () => {};

  form.addEventListener('submit', (event) => {
    event.preventDefault();
    settle(true);
  });
  byId('no').addEventListener('click', () => settle(false));

  return (question, yes, { no = form.dataset.cancel, initial } = {}) => {
    const dialog = PF('question');
    settle(false);
    const opener = document.activeElement;
    byId('question_title').textContent = yes;
    byId('question-text').textContent = question;
    byId('yes').textContent = yes;
    byId('no').textContent = no;
    Object.assign(input, { value: initial ?? '', hidden: initial === undefined, required: initial !== undefined });
    return new Promise((resolve) => {
      settle = (agreed) => {
        settle = () => {};
        dialog.hide();
        // PrimeFaces does not return the focus to another dialog.
        opener.focus({ preventScroll: true });
        resolve(agreed ? initial === undefined || input.value : null);
      };
      dialog.cfg.onHide = () => dialog.isVisible() || settle(false);
      // PrimeFaces would move the focus to the close icon a moment later.
      dialog.applyFocus = () => (input.hidden ? byId('no') : input).focus();
      dialog.show();
      input.select();
    });
  };
})();
