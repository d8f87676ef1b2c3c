title: GROMACS
about:
  en: Runs mdrun on a .tpr file. Before the time runs out it writes a checkpoint, and goes on in a further leg.
  ru: Запускает mdrun с файлом .tpr. До истечения времени записывает контрольную точку и продолжает на следующем этапе.
fields:
  - name: run
    label: {en: "Run input, without .tpr", ru: "Входной файл, без .tpr"}
    hint: {en: A file that you send with the job., ru: Его нужно приложить к заданию.}
    default: md
  - name: ranks
    label: {en: MPI ranks, ru: Процессов MPI}
    default: 4
  - name: walltime
    label: {en: Walltime, ru: Время счёта}
    default: 1h
  - name: legs
    label: {en: Most legs, ru: Этапов не больше}
    hint: {en: Each has that walltime., ru: Каждый получает это время счёта.}
    default: 10
  - name: software
    label: {en: Software, ru: Окружение}
    hint: {en: "Such as gromacs. Empty: the program is on the path already.", ru: "Например, gromacs. Пусто: программа уже есть в PATH."}
    optional: true
  - name: program
    label: {en: Program, ru: Программа}
    hint: {en: The build with MPI., ru: Сборка с MPI.}
    default: gmx_mpi
job:
  name: "gromacs {{run}}"
  jobType: mpi
  count: "{{ranks}}"
  walltime: "{{walltime}}"
  softenv: "{{software}}"
  executable: "{{program}}"
  arguments: [mdrun, -deffnm, "{{run}}", -cpi, "{{run}}.cpt"]
  input: ["{{run}}.tpr"]
  output: ["{{run}}.*"]
  checkpoint: {signal: TERM, legs: "{{legs}}", doneFile: "{{run}}.gro"}
  results:
    ns_per_day: {pattern: '^Performance:\s+(\S+)', file: stderr.txt}
    seconds: {pattern: '^\s+Time:\s+\S+\s+(\S+)', file: stderr.txt}
