/* Runs the file browser's buttons and uploads. It asks before a file is deleted or replaced. */
(() => {
  const byId = (id) => document.getElementById(id);
  const MAX_NAMED = 10;
  const MAX_ERRORS = 20;
  const PARALLEL_UPLOADS = 3;
  const texts = byId('browser').dataset;
  const directory = decodeURIComponent(texts.path);
  const requests = clusterRequests(texts);
  let tasks = Promise.resolve();
  let unfinished = 0;
  let errors = [];

  const nameOf = (path) => path.slice(path.lastIndexOf('/') + 1);
  const inside = (parent, name) => `${parent.replace(/\/$/, '')}/${name}`;
  const resolved = (typed) => (/^(\/|~\/|~$)/.test(typed) ? typed : inside(directory, typed));
  const chosen = () =>
    [...document.querySelectorAll('[name=chosen]:checked')].map((box) => decodeURIComponent(box.value));
  const withNames = (question, paths) =>
    [
      question,
      ...paths.slice(0, MAX_NAMED).map(nameOf),
      ...(paths.length > MAX_NAMED ? [`… (${paths.length})`] : []),
    ].join('\n');

  /* Runs the tasks one after the other, and then shows the directory as it is now, with what failed. */
  function enqueue(task) {
    if (unfinished++ === 0) errors = [];
    tasks = tasks
      .then(task)
      .catch((failure) => errors.push(failure.message))
      .then(async () => {
        await liveParts.refresh();
        transfer.hide();
        Object.assign(byId('files-error'), {
          textContent: errors.slice(0, MAX_ERRORS).join('\n'),
          hidden: !errors.length,
        });
        unfinished--;
      });
  }

  /* Tries each item without replacing anything, and then asks once about those that are in the way. */
  async function askingToReplace(items, targetOf, attempt, parallel = 1) {
    async function attemptAll(list, replace) {
      const left = [...list];
      const inTheWay = [];
      async function work() {
        while (left.length) {
          const item = left.shift();
          await attempt(item, replace).catch((failure) => {
            if (failure.kind === 'EXISTS' && !replace) inTheWay.push(item);
            else errors.push(failure.kind ? failure.message : `${nameOf(targetOf(item))}: ${failure.message}`);
          });
        }
      }
      await Promise.all(Array.from({ length: parallel }, work));
      return inTheWay;
    }
    const inTheWay = await attemptAll(items, false);
    if (inTheWay.length) transfer.hide();
    const [question, yes] = texts.replace.split('|');
    if (inTheWay.length && (await askUser(withNames(question, inTheWay.map(targetOf)), yes, { no: texts.skip }))) {
      await attemptAll(inTheWay, true);
    }
  }

  function upload(pairs) {
    const total = pairs.reduce((sum, [, file]) => sum + file.size, 0);
    const sent = new Map();
    let done = 0;
    const attempt = async ([name, file], replace) => {
      const onProgress = (bytes) => {
        done += bytes - (sent.get(name) ?? 0);
        sent.set(name, bytes);
        transfer.showBytes(name, done, total);
      };
      onProgress(0);
      const path = inside(directory, name);
      // A browser cannot read a refusal while it still sends, so a large file is first looked for.
      if (!replace && file.size > 1 << 20 && (await requests.read(path, '0-0').catch(() => null))) {
        throw Object.assign(new Error(name), { kind: 'EXISTS' });
      }
      await requests.write(path, file, replace ? {} : { 'If-None-Match': '*' }, {
        onProgress,
        parents: true,
        modified: file.lastModified,
      });
    };
    return askingToReplace(pairs, ([name]) => name, attempt, PARALLEL_UPLOADS);
  }

  function changeEach(action, paths, targetOf) {
    return askingToReplace(paths, targetOf, (path, replace) => {
      transfer.showCount(nameOf(path), paths.indexOf(path), paths.length);
      return requests.change(action, { path, to: targetOf(path), ...(replace ? { replace } : {}) });
    });
  }

  /* One file may get a new name. A target that ends in a slash is a directory, as is any target of several files. */
  async function copyOrMove(action, paths, question, label) {
    const to = await askUser(withNames(question, paths), label, { initial: inside(directory, '') });
    const isDirectory = paths.length > 1 || to?.endsWith('/');
    if (to)
      await changeEach(action, paths, (path) => (isDirectory ? inside(resolved(to), nameOf(path)) : resolved(to)));
  }

  const onChosen = {
    async rename(paths, question, label) {
      for (const path of paths) {
        const name = await askUser(withNames(question, [path]), label, { initial: nameOf(path) });
        if (!name) return;
        if (name !== nameOf(path)) await changeEach('move', [path], () => resolved(name));
      }
    },
    copy: (...given) => copyOrMove('copy', ...given),
    move: (...given) => copyOrMove('move', ...given),
    async delete(paths, question, label) {
      if (await askUser(withNames(question, paths), label)) await changeEach('delete', paths, (path) => path);
    },
  };

  async function create(isDirectory, question, label) {
    const name = await askUser(question, label, { initial: '' });
    if (!name) return;
    if (isDirectory) await requests.change('mkdir', { path: resolved(name) });
    else await requests.write(resolved(name), new Blob(), { 'If-None-Match': '*' });
  }

  document.addEventListener('click', ({ target }) => {
    const { do: deed, question } = target.dataset;
    if (!deed) return;
    const paths = chosen();
    enqueue(() => {
      if (!(deed in onChosen)) return create(deed === 'mkdir', question, target.textContent);
      if (!paths.length) throw new Error(texts.noneChosen);
      return onChosen[deed](paths, question, target.textContent);
    });
  });
  onPickedFiles((pairs) => enqueue(async () => upload(await pairs)));
})();
