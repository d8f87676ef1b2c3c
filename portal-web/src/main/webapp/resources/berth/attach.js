/* The job form's files: picking, dropping, sending with progress, and editing a small one. */
const attachments = (() => {
  const byId = (id) => document.getElementById(id);
  const editor = byId('editor');
  const TRIES = 6;
  let sending = Promise.resolve();
  let crlf = false;

  const headers = () => ({ 'X-Berth-Form': byId('attach').dataset.form });
  const address = (route, name) => `${route}?name=${encodeURIComponent(name)}`;

  function put(name, file, offset, onProgress) {
    return new Promise((resolve) => {
      const request = new XMLHttpRequest();
      request.open('PUT', `${address('attach', name)}&offset=${offset}&size=${file.size}`);
      Object.entries({ ...headers(), 'Content-Type': 'application/octet-stream' }).forEach(([key, value]) => request.setRequestHeader(key, value));
      request.upload.onprogress = (event) => onProgress(offset + event.loaded);
      request.onloadend = () => resolve(request);
      request.send(file.slice(offset));
    });
  }

  /* Goes on from where a broken connection stopped. Resolves to what went wrong, if anything did. */
  async function send(name, file, onProgress) {
    let offset = 0;
    for (let failures = 1; failures <= TRIES; failures++) {
      const request = await put(name, file, offset, onProgress);
      if (request.status === 204) return '';
      if (request.status === 400) return `${name}: ${request.responseText} `;
      if ([200, 403, 404].includes(request.status)) break;
      await new Promise((resolve) => { setTimeout(resolve, 1000 * failures); });
      const received = await fetch(address('attach', name), { headers: headers() }).then((answer) => answer.json()).catch(() => offset);
      if (received > offset) failures = 0;
      offset = received;
    }
    return `${name}: ${byId('offline').textContent} `;
  }

  function report(errors) {
    byId('attach-progress').hidden = true;
    Object.assign(byId('attach-error'), { textContent: errors, hidden: !errors });
    return errors;
  }

  /* Takes pairs of a name and a file, or a promise of them. */
  function attach(found) {
    sending = sending.then(async () => {
      const files = await found;
      const max = files.reduce((sum, [, file]) => sum + file.size, 1);
      let done = 0;
      let errors = '';
      for (const [name, file] of files) {
        const error = await send(name, file, (sent) => Object.assign(byId('attach-progress'), { hidden: false, max, value: done + sent }));
        errors += errors.length < 2000 ? error : '';
        done += file.size;
      }
      // With this in its address, the form finds its files again after a login or a reload.
      const page = new URL(location.href);
      page.searchParams.set('upload', byId('attach').dataset.form);
      history.replaceState(null, '', page);
      filesCame();
      return report(errors);
    }).catch((failure) => report(failure.message));
    return sending;
  }

  async function filesUnder(entry) {
    if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((resolve, reject) => { entry.file(resolve, reject); })]];
    const reader = entry.createReader();
    const next = () => new Promise((resolve, reject) => { reader.readEntries(resolve, reject); });
    let files = [];
    // A folder comes in batches.
    for (let batch = await next(); batch.length; batch = await next()) files = files.concat(...await Promise.all(batch.map(filesUnder)));
    return files;
  }

  async function edit(name) {
    let text = '';
    try {
      if (name) {
        const answer = await fetch(address('attached', name), { headers: headers(), redirect: 'error' });
        if (!answer.ok) return report(await answer.text());
        text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(await answer.arrayBuffer());
      }
    } catch {
      text = '\0';
    }
    if (text.includes('\0')) return report(`${name}: ${editor.dataset.notText}`);
    crlf = text.includes('\r\n');
    const { elements } = editor.querySelector('form');
    elements.namedItem('name').value = name;
    elements.text.value = text;
    editor.querySelector('.notice').hidden = true;
    return editor.showModal();
  }

  /* The dialog stays open until the text is stored. */
  editor.addEventListener('submit', async (event) => {
    if (event.submitter.value !== 'save') return;
    event.preventDefault();
    const { elements } = event.target;
    const text = crlf ? elements.text.value.replaceAll('\n', '\r\n') : elements.text.value;
    const errors = await attach([[elements.namedItem('name').value, new Blob([text])]]);
    Object.assign(editor.querySelector('.notice'), { textContent: errors, hidden: !errors });
    if (!errors) editor.close();
  });

  document.addEventListener('click', (event) => 'edit' in event.target.dataset && edit(event.target.dataset.edit));
  document.addEventListener('change', ({ target }) => {
    if (target.type !== 'file') return;
    attach([...target.files].map((file) => [file.webkitRelativePath || file.name, file]));
    target.value = '';
  });
  document.addEventListener('dragover', (event) => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.add('dropping');
  });
  document.addEventListener('dragleave', () => document.body.classList.remove('dropping'));
  document.addEventListener('drop', (event) => {
    const items = [...event.dataTransfer.items].filter((item) => item.kind === 'file');
    document.body.classList.remove('dropping');
    if (!items.length) return;
    event.preventDefault();
    byId('attach').closest('.card').scrollIntoView({ block: 'nearest' });
    attach(Promise.all(items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? filesUnder(entry) : [[item.getAsFile().name, item.getAsFile()]];
    })).then((lists) => lists.flat()));
  });

  return { settled: () => sending };
})();
