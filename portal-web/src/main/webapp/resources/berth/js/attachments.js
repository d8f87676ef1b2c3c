/* Uploads the files that are picked for the job form or dropped on it, and shows the progress. */
window.attachments = (() => {
  const byId = (id) => document.getElementById(id);
  const MAX_FAILURES = 6;
  const MAX_ERROR_LENGTH = 2000;
  /* The names of the files that were saved from the editor. The user may have no other copy of them. */
  const editedFiles = new Set();
  let uploading = Promise.resolve();

  const headers = () => ({ 'X-Berth-Form': byId('attach').dataset.form });
  const address = (route, name) => `${route}?name=${encodeURIComponent(name)}`;
  const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

  /* Resolves to the JSON that the portal answers, or to `otherwise` if it gives none. */
  const ask = (url, otherwise) =>
    fetch(url, { headers: headers() })
      .then((answer) => answer.json())
      .catch(() => otherwise);

  /* Sends a file from `offset` on. This uses XMLHttpRequest, since fetch reports no progress of an upload. */
  function put({ name, file, options }, offset, onProgress) {
    return new Promise((resolve) => {
      const request = new XMLHttpRequest();
      request.open('PUT', `${address('attach', name)}&${new URLSearchParams({ offset, size: file.size, ...options })}`);
      for (const [header, value] of Object.entries({ ...headers(), 'Content-Type': 'application/octet-stream' })) {
        request.setRequestHeader(header, value);
      }
      request.upload.onprogress = (event) => onProgress(offset + event.loaded);
      request.onloadend = () => resolve(request);
      request.send(file.slice(offset));
    });
  }

  /* Uploads one file, and resumes after a broken connection. Resolves to an error message, or to '' on success. */
  async function uploadFile(item, onProgress) {
    const { name } = item;
    let offset = 0;
    for (let failures = 1; failures <= MAX_FAILURES; failures++) {
      const request = await put(item, offset, onProgress);
      if (request.status === 204) return '';
      if (request.status === 400) return `${name}: ${request.responseText} `;
      // The session has ended, so no retry can help. 200 is the sign-in page.
      if ([200, 403, 404].includes(request.status)) break;
      await sleep(1000 * failures);
      const received = await ask(address('attach', name), offset);
      if (received > offset) failures = 0;
      offset = received;
    }
    return `${name}: ${byId('offline').textContent} `;
  }

  function showErrors(errors) {
    Object.assign(byId('attach-error'), { textContent: errors, hidden: !errors });
    return errors;
  }

  /* Puts the upload's key into the address, so that the form finds its files after a login, a reload or a restart. */
  function rememberUpload() {
    const page = new URL(location.href);
    page.searchParams.set('upload', byId('attach').dataset.form);
    history.replaceState(history.state, '', page);
    drafts.markTyped();
  }

  async function uploadFiles(items) {
    const total = items.reduce((sum, { file }) => sum + file.size, 0);
    let bytesDone = 0;
    let errors = '';
    for (const item of items) {
      const showProgress = (sent) => transfer.showBytes(item.name, bytesDone + sent, total);
      showProgress(0);
      const error = await uploadFile(item, showProgress);
      if (errors.length < MAX_ERROR_LENGTH) errors += error;
      bytesDone += item.file.size;
    }
    rememberUpload();
    filesAttached();
    return showErrors(errors);
  }

  /* Queues a list of {name, file, options}, or a promise of one. Resolves to the error messages, or to ''. */
  function enqueue(items) {
    uploading = uploading
      .then(async () => uploadFiles(await items))
      .catch((failure) => showErrors(failure.message))
      .finally(transfer.hide);
    return uploading;
  }

  function mayReplace(names) {
    const texts = byId('editor-form').dataset;
    return askUser(`${names}: ${texts.replaceQuestion}`, texts.replace);
  }

  /*
   * Turns pairs of a name and a file into items to upload, and asks before they replace an edited file.
   * The first file of a folder clears the attached folder of that name.
   */
  async function itemsFor(pairs) {
    const topLevel = (name) => name.split('/')[0];
    const topLevels = new Set(pairs.map(([name]) => topLevel(name)));
    const replaced = [...editedFiles].filter((name) => topLevels.has(topLevel(name)));
    if (replaced.length && !(await mayReplace(replaced.join(', ')))) return [];
    for (const name of replaced) editedFiles.delete(name);
    return pairs.map(([name, file]) => {
      const isFirstOfFolder = topLevels.delete(topLevel(name)) && name.includes('/');
      return { name, file, options: isFirstOfFolder ? { clear: topLevel(name) } : {} };
    });
  }

  /* Stores a text from the editor. If `oldName` is another name, that file is removed. Resolves as `enqueue` does. */
  async function saveText(name, oldName, text) {
    const errors = await enqueue([{ name, file: new Blob([text]), options: oldName ? { renames: oldName } : {} }]);
    if (!errors) {
      editedFiles.delete(oldName);
      editedFiles.add(name);
    }
    return errors;
  }

  onPickedFiles((pairs) => {
    byId('attach').closest('.card').scrollIntoView({ block: 'nearest' });
    enqueue(pairs.then(itemsFor));
  });

  return {
    whenUploaded: () => uploading,
    rememberUpload,
    showErrors,
    saveText,
    mayReplace,
    read: (name) => fetch(address('attached', name), { headers: headers(), redirect: 'error' }),
    exists: (name) => ask(`${address('attached', name)}&exists=1`, false),
  };
})();
