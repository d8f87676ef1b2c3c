title: LAMMPS
about:
  en: Runs an input script on MPI ranks, and fetches all that it writes.
  ru: Выполняет входной сценарий на процессах MPI и забирает всё, что он запишет.
fields:
  - name: script
    label: {en: Input script, ru: Входной сценарий}
    hint: {en: A file that you send with the job., ru: Его нужно приложить к заданию.}
    default: in.lammps
  - name: restart
    label: {en: Script for later legs, ru: Сценарий для следующих этапов}
    hint:
      en: >-
        For a run that is longer than the walltime. It begins with "read_restart restart.*" and ends with "run N upto",
        and both scripts have "restart 10000 restart.*". Empty: one leg.
      ru: >-
        Для расчёта дольше времени счёта. Начинается с «read_restart restart.*» и заканчивается «run N upto»,
        а в обоих сценариях есть «restart 10000 restart.*». Пусто: один этап.
    optional: true
  - name: ranks
    label: {en: MPI ranks, ru: Процессов MPI}
    default: 4
  - name: walltime
    label: {en: Walltime, ru: Время счёта}
    default: 1h
  - name: software
    label: {en: Software, ru: Окружение}
    hint: {en: "Such as lammps. Empty: the program is on the path already.", ru: "Например, lammps. Пусто: программа уже есть в PATH."}
    optional: true
  - name: program
    label: {en: Program, ru: Программа}
    hint: {en: Some clusters call it lmp_mpi., ru: На некоторых кластерах это lmp_mpi.}
    default: lmp
job:
  name: "lammps {{script}}"
  jobType: mpi
  count: "{{ranks}}"
  walltime: "{{walltime}}"
  softenv: "{{software}}"
  executable: "{{program}}"
  arguments: [-in, "{{script}}"]
  input: ["{{script}}", "{{restart}}"]
  output: ["*"]
  checkpoint: {arguments: [-in, "{{restart}}"]}
  results:
    steps: 'Loop time of \S+ on \d+ procs for (\d+) steps'
    atoms: 'Loop time of .* with (\d+) atoms'
    seconds: 'Loop time of (\S+)'
