title: Quantum ESPRESSO
about:
  en: Runs pw.x, and fetches its XML. The wave functions stay on the cluster.
  ru: Запускает pw.x и забирает его XML. Волновые функции остаются на кластере.
fields:
  - name: file
    label: {en: Input file, ru: Входной файл}
    hint:
      en: Send it and the pseudopotentials with the job. Leave pseudo_dir and outdir out of it.
      ru: Приложите его и псевдопотенциалы к заданию. Не задавайте в нём pseudo_dir и outdir.
    default: pw.in
  - name: ranks
    label: {en: MPI ranks, ru: Процессов MPI}
    default: 4
  - name: walltime
    label: {en: Walltime, ru: Время счёта}
    default: 1h
  - name: software
    label: {en: Software, ru: Окружение}
    hint: {en: "Such as espresso. Empty: the program is on the path already.", ru: "Например, espresso. Пусто: программа уже есть в PATH."}
    optional: true
  - name: pools
    label: {en: Pools of k-points, ru: Пулов k-точек}
    hint: {en: Must divide the ranks., ru: Делитель числа процессов.}
    default: 1
job:
  name: "pw.x {{file}}"
  jobType: mpi
  count: "{{ranks}}"
  walltime: "{{walltime}}"
  softenv: "{{software}}"
  executable: pw.x
  arguments: [-nk, "{{pools}}", -in, "{{file}}"]
  environment: {ESPRESSO_PSEUDO: ., ESPRESSO_TMPDIR: .}
  input: ["{{file}}"]
  output: ["*.xml"]
  results:
    energy_Ry: '^!+\s+total energy\s+=\s*(\S+) Ry'
    iterations: 'convergence has been achieved in\s+(\d+)'
