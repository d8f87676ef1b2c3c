# Served as /api/v1/job.schema.json, and as a part of the OpenAPI document. Numbers may be text, as they are in the portal's answers.
$schema: https://json-schema.org/draft/2020-12/schema
title: Berth job description
description: What a job needs. Berth also takes the keys in any case and with _ or -, and checks how the fields go together.
type: object
additionalProperties: false
oneOf:
  - required: [executable]
  - required: [script]
  - {required: [session], properties: {session: {const: jupyter}}}
properties:
  name: {type: [string, number], maxLength: 500, description: "For your list of jobs. By default the program's name."}
  jobType: {enum: [single, omp, openmp, mpi, mix, hybrid], default: single, description: "One process, threads, MPI ranks, or ranks with threads."}
  count: {type: [integer, string], minimum: 1, pattern: &whole "^0*[1-9][0-9]*$|[{][{]", description: "Threads for omp, and ranks for mpi and mix."}
  nodes: {type: [integer, string], minimum: 1, pattern: *whole, description: "For mpi and mix: how many nodes the ranks lie on."}
  ranksPerNode: {type: [integer, string], minimum: 1, pattern: "^(0*[1-9][0-9]*|auto)$|[{][{]", description: "For mpi and mix. With auto, the most that a node holds."}
  threads: {type: [integer, string], minimum: 1, pattern: *whole, description: "For mix: the threads of each rank."}
  wholeNodes: {enum: &flags [true, false, "true", "false", "yes", "no", "on", "off"], default: false, description: Reserves whole nodes.}
  executable: {type: [string, boolean], description: "A command, a path on the cluster or an input file. Berth puts the MPI launcher before it."}
  script: {type: [string, boolean], description: "Runs once, on the first node. $BERTH_LAUNCH starts a program on all ranks."}
  session: {enum: [jupyter, web], description: "Runs JupyterLab, or a program that serves HTTP on $BERTH_PORT, for your browser."}
  arguments:
    description: Each item reaches the program unchanged.
    type: &words [array, string, number, boolean]
    items: &word {type: [string, number, boolean]}
  stdin: {type: string, description: An input file to read as standard input.}
  environment:
    description: Variables, set after the software has loaded. Values are not expanded.
    type: object
    propertyNames: &variable {pattern: "^[A-Za-z_][A-Za-z0-9_]*$", not: {pattern: "^(BERTH_|SLURM_|OMP_NUM_THREADS$)"}}
    additionalProperties: {type: [string, number, boolean, "null"]}
  walltime: {type: string, pattern: "[0-9].*[A-Za-z]|:.*:|[0-9]-[0-9]|[{][{]", examples: [90m, 1h 30min, "2-12:00:00"], description: "How long the job may run, with a unit."}
  memory: {type: string, pattern: &size "[0-9] *[A-Za-z]|[{][{]", examples: [512M, 2G], description: "For one process, threads included, with a unit."}
  memoryPerCore: {type: string, pattern: *size, description: "Instead of memory: for each thread."}
  disk: {type: string, pattern: *size, description: "For the whole job, in the shared working area."}
  localDisk: {type: string, pattern: *size, description: "On the node, for one process."}
  gpusPerNode: {type: [integer, string], minimum: 0, pattern: "^[0-9]+$", description: GPUs on each node.}
  gpuModel: {type: [string, number], description: "Their model, as the cluster publishes it."}
  architecture: {type: string, examples: [x86_64, aarch64], description: What the program was built for.}
  interconnect: {type: string, examples: [infiniband], description: The network that the program needs.}
  features: {type: *words, items: *word, description: "Node features, as for sbatch --constraint. An item such as rome|milan means either."}
  mpiType: {type: string, examples: [openmpi, openmpi/4.1], description: The MPI that the program was built with.}
  softenv: {type: *words, items: *word, description: "Software to load, as name or name/version."}
  conda: {type: [string, number], description: The name or path of a conda environment on the cluster.}
  venv: {type: [string, number], description: The name or path of a Python virtual environment on the cluster.}
  container: {type: string, description: "An Apptainer image, as cluster:/path or the name of an input."}
  workIn: {type: string, examples: ["alpha:~/runs/a"], description: An existing directory on a cluster to run in. Berth removes nothing there.}
  input:
    description: Files to put into the working directory. One that is sent with the job, cluster:/path, job:ID/path, or a URL.
    type: &places [array, string, object]
    items:
      type: &place [string, number, object]
      required: [from]
      additionalProperties: false
      properties: {from: *word, to: *word, sha256: {type: string, pattern: "^[0-9A-Fa-f]{64}$"}, link: {enum: *flags}, fill: {enum: *flags}}
  output:
    description: Files, directories or patterns to bring back, or to copy to another place.
    type: *places
    items: {type: *place, required: [from], additionalProperties: false, properties: {from: *word, to: *word}}
  queue: {type: string, description: Consider only this cluster or cluster/queue.}
  account: {type: [string, number], description: "The scheduler's account to charge."}
  qos: {type: [string, number], description: "The scheduler's quality of service."}
  schedulerOptions: {type: *words, items: *word, description: "The scheduler's own options, such as --reservation=course."}
  restartable: {enum: *flags, default: false, description: Lets the scheduler run the job again after a node failure or preemption.}
  movable: {enum: *flags, default: false, description: "Lets Berth move the job while it waits, to a queue that can start it clearly sooner."}
  checkpoint:
    description: Lets the job go on in further legs, each with its walltime.
    type: object
    additionalProperties: false
    properties:
      signal: {type: [string, integer], examples: [USR1, TERM], description: Warns the program of the time limit.}
      before: {type: string, default: 5m, description: How long before the limit the signal comes.}
      legs: {type: [integer, string], minimum: 1, maximum: 100, default: 10, description: The most legs.}
      arguments: {type: *words, items: *word, description: The arguments of the later legs.}
      doneFile: {type: string, description: A file that the program writes when it needs no further leg.}
  parameters:
    description: Makes a sweep. Names with lists or ranges such as 300..400 step 25, a list of rows, or a CSV table or its file.
    type: [object, array, string]
    propertyNames: *variable
    additionalProperties: {type: *words, items: *word}
    items: {type: object, propertyNames: *variable, additionalProperties: *word}
  maxRunning: {type: [integer, string], minimum: 1, description: The most runs of a sweep that run at once.}
  results:
    description: Names, each with a regular expression. The value is the first group of its last match in stdout or in the file.
    type: object
    additionalProperties:
      type: [object, string, "null"]
      required: [pattern]
      additionalProperties: false
      properties: {pattern: {type: string}, file: {type: string}}
  project: {type: string, description: The project whose members may see the job.}
  after: {type: *words, items: *word, description: The ids of jobs or sweeps that must succeed first.}
  continues: {type: string, description: The id of a finished job. This one starts in a copy of its working directory.}
