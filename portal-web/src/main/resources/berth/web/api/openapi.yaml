# Served as /api/v1/openapi.json, with job.schema.yaml as the schema JobDescription.
# OpenApiRecordsTest holds the records in berth.wire to it, and the product tests hold each answer to it.
openapi: 3.1.0
info:
  title: Berth
  version: "1"
  license: {name: Apache-2.0, identifier: Apache-2.0}
  description: >-
    Plans, runs and follows jobs on several clusters. A body may be JSON or YAML. Texts for people follow Accept-Language (en, ru).
    What is not published, open, unlimited or not measured is null. Ids and cursors are opaque, and codes are open lists.
    Clients must ignore members that they do not know.
servers: [{url: /api/v1}]
security: [{token: []}]

paths:
  /queues:
    get:
      tags: [plans]
      operationId: listQueues
      summary: "The queues, by id"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Queues"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /plans:
    post:
      tags: [plans]
      operationId: planJob
      summary: "Where a job would run, and why not elsewhere. Files that are sent with it are checked, and not kept"
      parameters:
        - {name: ask, in: query, schema: {type: boolean}, description: Also asks the schedulers of the best candidates when they would start it}
      requestBody: {$ref: "#/components/requestBodies/Submission"}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Plan"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /imports:
    post:
      tags: [plans]
      operationId: importJob
      summary: "A Slurm, PBS, Grid Engine or xRSL job file as a description"
      requestBody: {$ref: "#/components/requestBodies/Script"}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Imported"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs:
    post:
      tags: [jobs]
      operationId: submitJob
      summary: "Accepts a job, and answers once it is stored"
      parameters:
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/ahead"
      requestBody: {$ref: "#/components/requestBodies/Submission"}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      tags: [jobs]
      operationId: listJobs
      summary: "Your jobs, newest first. A sweep is one item"
      parameters:
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/label"
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/parent"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Jobs"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs.csv:
    get:
      tags: [jobs]
      operationId: exportJobs
      summary: "All that is found, with a sweep's runs in its place"
      parameters:
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/label"
        - $ref: "#/components/parameters/zone"
      responses:
        "200": {description: OK, content: {text/csv: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/batch:
    post:
      tags: [jobs]
      operationId: submitJobs
      summary: Accepts several jobs in their order, and answers once they are stored
      description: It accepts the first job and as many of the next as it can. Send the rest again. An error is always about the first job
      parameters:
        - $ref: "#/components/parameters/key"
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                job: {type: array, items: {type: string}, maxItems: 100, description: A job description}
              patternProperties:
                "^file\\.[0-9]+$": {type: array, items: {type: string, format: binary}, description: "The files of the job with this number, from 1"}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Batch"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/bulk:
    post:
      tags: [jobs]
      operationId: changeJobs
      summary: Does one thing to many jobs
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Bulk"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/BulkResult"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      tags: [jobs]
      operationId: getJob
      summary: One job
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Problem"}
    patch:
      tags: [jobs]
      operationId: remarkJob
      summary: "Replaces its labels, notes or project. Null empties one"
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Remarks"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      tags: [jobs]
      operationId: deleteJob
      summary: Deletes a finished job and its files. A run goes only with its sweep
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/description:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      tags: [jobs]
      operationId: describeJob
      summary: Its description
      parameters:
        - $ref: "#/components/parameters/standalone"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Described"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/report:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      tags: [jobs]
      operationId: reportJob
      summary: "What it used, why it failed, and advice"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/cancel:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      tags: [jobs]
      operationId: cancelJob
      summary: "Cancels it. Safe to repeat, in any state. 409 for the old id of a sweep whose unfinished runs now belong to its retry"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/fetch:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      tags: [jobs]
      operationId: fetchJob
      summary: Tries again to bring back its outputs. Safe to repeat
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/unfetched:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      tags: [jobs]
      operationId: listUnfetched
      summary: The files that are only in its working directory. Empty until it is done, and for a sweep
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Files"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      tags: [jobs]
      operationId: fetchUnfetched
      summary: "Fetches those files, for a sweep those of each run. Safe to repeat"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/again:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      tags: [jobs]
      operationId: repeatJob
      summary: Submits it anew with the same files
      parameters:
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/ahead"
        - $ref: "#/components/parameters/replace"
      requestBody: {$ref: "#/components/requestBodies/Change"}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/continue:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      tags: [jobs]
      operationId: continueJob
      summary: "Submits it anew, in a copy of its working directory"
      parameters:
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/ahead"
        - $ref: "#/components/parameters/replace"
      requestBody: {$ref: "#/components/requestBodies/Change"}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/retry:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      tags: [jobs]
      operationId: retryJob
      summary: "Repeats one run, or those of a sweep that did not succeed. The sweep gets a new id"
      parameters:
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/ahead"
        - $ref: "#/components/parameters/replace"
      requestBody: {$ref: "#/components/requestBodies/Change"}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/extend:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      tags: [jobs]
      operationId: extendSweep
      summary: "Adds runs to a sweep. It gets a new id, and keeps the runs that it had"
      parameters:
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/ahead"
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Extension"}}}}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/results:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      tags: [jobs]
      operationId: getResults
      summary: "The parameters and results of each run, or of the job"
      parameters:
        - $ref: "#/components/parameters/conditions"
        - $ref: "#/components/parameters/sortColumn"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Results"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      tags: [jobs]
      operationId: addResults
      summary: "Adds or replaces results, and reads them from the files that came back. Null removes one"
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/NewResults"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Results"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/results.csv:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      tags: [jobs]
      operationId: exportResults
      summary: "The same table as CSV"
      parameters:
        - $ref: "#/components/parameters/conditions"
        - $ref: "#/components/parameters/sortColumn"
      responses:
        "200": {description: OK, content: {text/csv: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /projects:
    get:
      tags: [projects]
      operationId: listProjects
      summary: "The projects that you are a member of"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Projects"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      tags: [projects]
      operationId: createProject
      summary: "Makes a project, whose members you choose"
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/NewProject"}}}}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Project"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /projects/{project}:
    parameters: [{$ref: "#/components/parameters/projectName"}]
    delete:
      tags: [projects]
      operationId: deleteProject
      summary: "Deletes your project. Its jobs stay with their owners"
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /projects/{project}/members/{user}:
    parameters: [{$ref: "#/components/parameters/projectName"}, {$ref: "#/components/parameters/member"}]
    put:
      tags: [projects]
      operationId: addMember
      summary: "Adds a user to your project"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Project"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      tags: [projects]
      operationId: removeMember
      summary: "Removes a member of your project, or yourself from another"
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/move:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      tags: [jobs]
      operationId: moveJob
      summary: "Moves a job that has not started, or such runs of a sweep, to another queue. It keeps its id"
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {queue: {type: string, description: "A cluster or a queue. Without it, the best other"}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/replan:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      tags: [jobs]
      operationId: replanJob
      summary: "Cancels a job that has not started, or the waiting runs of a sweep, and submits it to another cluster. Repeated, it gives the same new job"
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /usage:
    get:
      tags: [jobs]
      operationId: getUsage
      summary: "Your core-hours by month and cluster, for 24 months"
      parameters:
        - $ref: "#/components/parameters/zone"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Usage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /usage.csv:
    get:
      tags: [jobs]
      operationId: exportUsage
      summary: The same as CSV
      parameters:
        - $ref: "#/components/parameters/zone"
      responses:
        "200": {description: OK, content: {text/csv: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/files:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      tags: [files]
      operationId: listFiles
      summary: "The two logs, and the outputs once the job is done"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Files"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      tags: [files]
      operationId: deleteFiles
      summary: "Deletes a finished job's inputs, outputs and logs from the portal"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/files/{path}:
    parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/path"}]
    get:
      tags: [files]
      operationId: getFile
      summary: One file. The logs can be read while the job runs
      parameters:
        - $ref: "#/components/parameters/range"
      responses:
        "200": {description: OK, content: {"*/*": {}}}
        "206": {description: The range, content: {"*/*": {}}}
        "416": {description: The range begins past the end}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/work:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      tags: [files]
      operationId: listWork
      summary: "Up to 2,000 files of the working directory on the cluster"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Files"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/work/{path}:
    parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/path"}]
    get:
      tags: [files]
      operationId: getWorkFile
      summary: One file of the working directory
      parameters:
        - $ref: "#/components/parameters/range"
      responses:
        "200": {description: OK, content: {"*/*": {}}}
        "206": {description: The range, content: {"*/*": {}}}
        "416": {description: The range begins past the end}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/series:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      tags: [files]
      operationId: getSeries
      summary: The points of a plot
      parameters:
        - $ref: "#/components/parameters/file"
        - $ref: "#/components/parameters/column"
        - $ref: "#/components/parameters/pattern"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Series"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/archive:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      tags: [files]
      operationId: getArchive
      summary: "A job that is done, or a sweep as far as it has come"
      responses:
        "200": {description: OK, content: {application/zip: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /uploads:
    post:
      tags: [files]
      operationId: openUpload
      summary: "Opens an upload. It lives on one node, until a job has it or it has been idle for 12 hours"
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Upload"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /uploads/{upload}:
    parameters: [{$ref: "#/components/parameters/upload"}]
    delete:
      tags: [files]
      operationId: dropUpload
      summary: Drops it
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /uploads/{upload}/{path}:
    parameters: [{$ref: "#/components/parameters/upload"}, {$ref: "#/components/parameters/path"}]
    get:
      tags: [files]
      operationId: getReceived
      summary: Where to go on with a file that is not whole
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Received"}}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      tags: [files]
      operationId: sendFile
      summary: Adds the body to a file
      parameters:
        - $ref: "#/components/parameters/size"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/executable"
        - $ref: "#/components/parameters/modified"
      requestBody: {required: true, content: {application/octet-stream: {}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Received"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /templates:
    get:
      tags: [templates]
      operationId: listTemplates
      summary: "Yours, the shared and the shipped ones"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Templates"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      tags: [templates]
      operationId: saveTemplate
      summary: Saves the text in the body
      parameters:
        - $ref: "#/components/parameters/shared"
        - $ref: "#/components/parameters/offered"
      requestBody: {required: true, content: {application/yaml: {}}}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Template"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /templates/{template}:
    parameters: [{$ref: "#/components/parameters/template"}]
    get:
      tags: [templates]
      operationId: getTemplate
      summary: One template
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Template"}}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      tags: [templates]
      operationId: replaceTemplate
      summary: Replaces its text
      parameters:
        - $ref: "#/components/parameters/shared"
        - $ref: "#/components/parameters/offered"
      requestBody: {required: true, content: {application/yaml: {}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Template"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      tags: [templates]
      operationId: deleteTemplate
      summary: Deletes it
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /templates/{template}/fill:
    parameters: [{$ref: "#/components/parameters/template"}]
    post:
      tags: [templates]
      operationId: fillTemplate
      summary: "The description for these values, by name"
      requestBody: {required: true, content: {application/json: {schema: {type: object}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Described"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /me:
    get:
      tags: [account]
      operationId: getMe
      summary: You
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /me/preferences:
    patch:
      tags: [account]
      operationId: prefer
      summary: "Changes those in the body, and gives all. Empty text means that none is chosen"
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Preferences"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Preferences"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /me/transfer-key:
    post:
      tags: [account]
      operationId: newTransferKey
      summary: Makes a new key for SFTP servers
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/TransferKey"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /me/tokens:
    get:
      tags: [account]
      operationId: listTokens
      summary: Your tokens
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Tokens"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /me/tokens/{id}:
    parameters: [{$ref: "#/components/parameters/token"}]
    delete:
      tags: [account]
      operationId: revokeToken
      summary: Revokes one
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /me/accounts/{cluster}:
    parameters: [{$ref: "#/components/parameters/cluster"}]
    put:
      tags: [account]
      operationId: claimAccount
      summary: "Names your account. For a login by key, it also makes a key if there is none"
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Claim"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /me/accounts/{cluster}/credential:
    parameters: [{$ref: "#/components/parameters/cluster"}]
    put:
      tags: [account]
      operationId: giveCredential
      summary: "Stores and tests the SSH key with its certificate, the proxy or the token in the body"
      requestBody: {required: true, content: {text/plain: {}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      tags: [account]
      operationId: removeCredential
      summary: Removes it
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /me/accounts/{cluster}/connection:
    parameters:
      - {$ref: "#/components/parameters/cluster"}
      - name: portal
        in: query
        description: "For admins. The portal's own account, on a cluster where users have theirs"
        schema: {type: boolean}
    get:
      tags: [account]
      operationId: getConnection
      summary: The state of your SSH connection
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Connection"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      tags: [account]
      operationId: connect
      summary: "Begins a login, or with answers goes on with it"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Answers"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Connection"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      tags: [account]
      operationId: hangUp
      summary: "Closes the connection, or cancels its login"
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /me/accounts/{cluster}/test:
    parameters: [{$ref: "#/components/parameters/cluster"}]
    post:
      tags: [account]
      operationId: testAccount
      summary: Tests the connection. A failure is in "problem"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /clusters:
    get:
      tags: [clusters]
      operationId: listClusters
      summary: "Your clusters, with their load and your allocations"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Clusters"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /clusters/{cluster}/jobs:
    parameters: [{$ref: "#/components/parameters/cluster"}]
    get:
      tags: [clusters]
      operationId: listOtherJobs
      summary: "Your unfinished jobs there that Berth did not send"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/OtherJobs"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /clusters/{cluster}/environments:
    parameters: [{$ref: "#/components/parameters/cluster"}]
    get:
      tags: [clusters]
      operationId: listEnvironments
      summary: "Your conda and virtual environments"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Environments"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /clusters/{cluster}/files:
    parameters: [{$ref: "#/components/parameters/cluster"}]
    get:
      tags: [clusters]
      operationId: listDirectory
      summary: "One page of a directory, its subdirectories first"
      parameters:
        - $ref: "#/components/parameters/clusterPath"
        - $ref: "#/components/parameters/filter"
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/entryLimit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Entries"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      tags: [clusters]
      operationId: changeFile
      summary: "Makes a directory, or moves, copies or deletes a path"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [action, path]
              properties:
                action: {enum: [mkdir, move, copy, delete]}
                path: {type: string}
                to: {type: string, description: "For move and copy: the whole new path"}
                replace: {type: boolean, description: Whether a file at "to" may be replaced. A directory never is}
                parents: {type: boolean, description: "For mkdir: also makes the directories above, and accepts one that exists"}
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /clusters/{cluster}/file:
    parameters: [{$ref: "#/components/parameters/cluster"}]
    get:
      tags: [clusters]
      operationId: readFile
      summary: "One file, with its version as the ETag"
      parameters:
        - $ref: "#/components/parameters/clusterPath"
        - $ref: "#/components/parameters/range"
      responses:
        "200": {description: OK, content: {"*/*": {}}}
        "206": {description: The range, content: {"*/*": {}}}
        "416": {description: The range begins past the end}
        default: {$ref: "#/components/responses/Problem"}
    put:
      tags: [clusters]
      operationId: writeFile
      summary: "Writes a file whole, or not at all"
      parameters:
        - $ref: "#/components/parameters/clusterPath"
        - $ref: "#/components/parameters/parents"
        - $ref: "#/components/parameters/executable"
        - $ref: "#/components/parameters/modified"
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/ifNoneMatch"
      requestBody: {content: {application/octet-stream: {}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Written"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /clusters/{cluster}/archive:
    parameters: [{$ref: "#/components/parameters/cluster"}]
    get:
      tags: [clusters]
      operationId: readDirectory
      summary: "A directory as a .tar.gz"
      parameters:
        - $ref: "#/components/parameters/clusterPath"
      responses:
        "200": {description: OK, content: {"application/gzip": {}}}
        default: {$ref: "#/components/responses/Problem"}
  /clusters/{cluster}/imports:
    parameters: [{$ref: "#/components/parameters/cluster"}]
    post:
      tags: [clusters]
      operationId: importFromCluster
      summary: "A batch script there, as a job that runs in its directory"
      parameters:
        - $ref: "#/components/parameters/clusterPath"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Imported"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /clusters/{cluster}/jupyter:
    parameters: [{$ref: "#/components/parameters/cluster"}]
    post:
      tags: [clusters]
      operationId: startJupyter
      summary: "Submits JupyterLab, in this directory or your home"
      parameters:
        - $ref: "#/components/parameters/clusterPath"
        - $ref: "#/components/parameters/key"
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/session:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      tags: [jobs]
      operationId: openSession
      summary: "An address that lets the owner's browser in once. 409 until the session answers"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /site:
    get:
      tags: [account]
      operationId: getSite
      summary: "The site's name, help link and announcement"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Site"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /site/usage:
    get:
      tags: [admin]
      operationId: getSiteUsage
      summary: "The core-hours of one month, by user, cluster and account"
      parameters:
        - $ref: "#/components/parameters/month"
        - $ref: "#/components/parameters/zone"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/SiteUsage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /site/usage.csv:
    get:
      tags: [admin]
      operationId: exportSiteUsage
      summary: "The same as CSV"
      parameters:
        - $ref: "#/components/parameters/month"
        - $ref: "#/components/parameters/zone"
      responses:
        "200": {description: OK, content: {"text/csv": {}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/give-up:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      tags: [admin]
      operationId: giveUpJob
      summary: "Stops waiting for its dead cluster, or for its owner's login"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /users:
    get:
      tags: [admin]
      operationId: listUsers
      summary: All users
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Users"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      tags: [admin]
      operationId: createUser
      summary: "Makes a local user, and gives their password"
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/NewUser"}}}}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /users/{name}:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      tags: [admin]
      operationId: getUser
      summary: One user
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}
        default: {$ref: "#/components/responses/Problem"}
    patch:
      tags: [admin]
      operationId: changeUser
      summary: Changes what is in the body
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/UserChange"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /users/{name}/password:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      tags: [admin]
      operationId: resetPassword
      summary: "Gives a new password, ends the user's sessions and revokes their tokens"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Password"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /users/{name}/tokens:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      tags: [admin]
      operationId: listUserTokens
      summary: The tokens of a user
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Tokens"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /users/{name}/tokens/{id}:
    parameters: [{$ref: "#/components/parameters/name"}, {$ref: "#/components/parameters/token"}]
    delete:
      tags: [admin]
      operationId: revokeUserToken
      summary: Revokes a token of a user
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /users/{name}/accounts/{cluster}:
    parameters: [{$ref: "#/components/parameters/name"}, {$ref: "#/components/parameters/cluster"}]
    put:
      tags: [admin]
      operationId: assignAccount
      summary: Assigns and tests the account for certificates
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Assignment"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      tags: [admin]
      operationId: unassignAccount
      summary: Takes an account or a key away
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /audit:
    get:
      tags: [admin]
      operationId: listAudit
      summary: "The audit log, newest first"
      parameters:
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/action"
        - $ref: "#/components/parameters/auditUser"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/AuditEvents"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /audit.csv:
    get:
      tags: [admin]
      operationId: exportAudit
      summary: All that is found
      parameters:
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/action"
        - $ref: "#/components/parameters/auditUser"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
      responses:
        "200": {description: OK, content: {text/csv: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /database:
    get:
      tags: [admin]
      operationId: dumpDatabase
      summary: The rows of a backup
      responses:
        "200": {description: OK, content: {application/jsonl: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /openapi.json:
    get:
      tags: [documents]
      operationId: getOpenApi
      summary: This document
      security: []
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object}}}}
        default: {$ref: "#/components/responses/Problem"}
  /job.schema.json:
    get:
      tags: [documents]
      operationId: getJobSchema
      summary: The JSON Schema of a job description
      security: []
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object}}}}
        default: {$ref: "#/components/responses/Problem"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Users make tokens on their account page}

  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}, description: The id of a job}
    path: {name: path, in: path, required: true, schema: {type: string}, description: The name of a file. Its slashes are not encoded}
    upload: {name: upload, in: path, required: true, schema: {type: string}, description: The id of an upload}
    template: {name: template, in: path, required: true, schema: {type: string}, description: The id of a template}
    cluster: {name: cluster, in: path, required: true, schema: {type: string}, description: Its name in the settings}
    name: {name: name, in: path, required: true, schema: {type: string}, description: A user's name}
    token: {name: id, in: path, required: true, schema: {type: string}, description: The id of a token}
    state: {name: state, in: query, schema: {type: string}, description: "States, with commas. \"active\" is any that is no ending"}
    q: {name: q, in: query, schema: {type: string}, description: "What to look for. Of a job, each word must be found"}
    label: {name: label, in: query, schema: {type: string}, description: "Only jobs with this label, in any case"}
    parent: {name: parent, in: query, schema: {type: string}, description: "A sweep, for its runs"}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}, description: The size of a page}
    cursor: {name: cursor, in: query, schema: {type: string}, description: The last "next"}
    zone: {name: zone, in: query, schema: {type: string}, description: "Else that of your preferences, else UTC"}
    replace: {name: replace, in: query, schema: {type: array, items: {type: string}}, description: Folders whose old files are left out}
    ahead: {name: upload, in: query, schema: {type: string}, description: The id of an upload that holds the files}
    shared: {name: shared, in: query, schema: {type: boolean}, description: For admins. Whether all users are offered it}
    size: {name: size, in: query, schema: {type: integer}, description: Of the whole file}
    auditUser: {name: user, in: query, schema: {type: string}, description: Only events by or about the user with exactly this name}
    conditions: {name: filter, in: query, schema: {type: string}, description: "Conditions that each row must meet, such as T>=300 state=succeeded"}
    sortColumn: {name: sort, in: query, schema: {type: string}, description: "A column, with a minus before it for the largest first"}
    project: {name: project, in: query, schema: {type: string}, description: "Lists the jobs of all members of this project"}
    projectName: {name: project, in: path, required: true, schema: {type: string}}
    member: {name: user, in: path, required: true, schema: {type: string}}
    offered: {name: offered, in: query, schema: {type: boolean}, description: "Whether the admins see it, so that one of them can share it"}
    standalone: {name: standalone, in: query, schema: {type: boolean}, description: "Name in `input` every file that it got, also through `continues`"}
    executable: {name: executable, in: query, schema: {type: boolean}}
    modified: {name: modified, in: query, schema: {type: integer}, description: Milliseconds since 1970}
    offset: {name: offset, in: query, schema: {type: integer}, description: "0, or what has come"}
    action: {name: action, in: query, schema: {type: string}, description: Only this action}
    from: {name: from, in: query, schema: {type: string}, description: "The first day, as 2026-01-31"}
    to: {name: to, in: query, schema: {type: string}, description: The last day}
    file: {name: path, in: query, schema: {type: string}, description: The file to read. By default stdout.txt}
    column: {name: column, in: query, schema: {type: string}, description: The name of a column}
    pattern: {name: pattern, in: query, schema: {type: string}, description: A regular expression with a group for y}
    key: {name: Idempotency-Key, in: header, schema: {type: string}, description: "Repeating it returns the same job, so a request whose answer was lost can be sent again"}
    clusterPath: {name: path, in: query, schema: {type: string}, description: "Absolute, or from your home. By default your home"}
    filter: {name: q, in: query, schema: {type: string}, description: "A part of the name, or a pattern with * and ?"}
    sort: {name: sort, in: query, schema: {enum: [name, size, modified, -name, -size, -modified]}, description: A minus reverses the order}
    entryLimit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 1000}, description: The size of a page}
    parents: {name: parents, in: query, schema: {type: boolean}, description: Whether missing directories are made}
    month: {name: month, in: query, schema: {type: string}, description: "As 2026-03. By default this month"}
    ifMatch: {name: If-Match, in: header, schema: {type: string}, description: The ETag that was read. 412 if the file has changed since}
    ifNoneMatch: {name: If-None-Match, in: header, schema: {const: "*"}, description: 409 if the file exists}
    range: {name: Range, in: header, schema: {type: string}, description: One range of bytes}

  requestBodies:
    Submission:
      required: true
      content:
        application/json: &description {schema: {$ref: "#/components/schemas/JobDescription"}}
        application/yaml: *description
        multipart/form-data: &parts
          schema:
            type: object
            properties:
              job: {type: string, description: As the whole body would be without files}
              file: {type: array, items: {type: string, format: binary}, description: A filename may hold directories}
    Change:
      description: A merge patch on the description, which may be empty. Files replace those of the same name
      content:
        application/json: {schema: {type: object}}
        multipart/form-data: *parts
    Script:
      required: true
      content:
        text/plain: {}
        application/json: {schema: {type: object, required: [script], properties: {script: {type: string}}}}

  responses:
    Problem:
      description: |
        An RFC 9457 problem.

        - 400: bad input.
        - 401: no valid token.
        - 403: only for admins, or for the owner.
        - 404: no such thing, or another user's.
        - 409: the Idempotency-Key was used with other content, or the job, user or cluster does not allow this.
        - 413, 429: past a limit.
        - 422: nothing fits. The problem also holds the members of the plan.
        - 503: no source has been read yet, or the database, the file store or a cluster does not answer.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}

  schemas:
    State: {type: string, enum: [accepted, staging-in, queued, running, staging-out, succeeded, failed, timed-out, cancelled, lost]}
    Verdict: {type: string, enum: [fits, unknown, "no"]}
    Plan:
      type: object
      required: [chosen, candidates, warnings, suggestions]
      properties:
        chosen: {type: [string, "null"], description: The id of the queue}
        candidates: {type: array, items: {$ref: "#/components/schemas/Candidate"}, description: The best first}
        warnings: {type: array, items: {$ref: "#/components/schemas/Warning"}}
        suggestions: {type: array, items: {$ref: "#/components/schemas/Suggestion"}}
    Candidate:
      type: object
      required: [queue, sourceId, verdict, stale, expectedStart, passedOver, reservation, checks]
      properties:
        queue: {type: string}
        sourceId: {type: string}
        verdict: {$ref: "#/components/schemas/Verdict"}
        stale: {type: boolean}
        expectedStart: {type: [string, "null"], format: date-time, description: "The scheduler's guess, if it was asked"}
        passedOver: {type: [string, "null"], description: Why a queue that fits lost}
        reservation: {oneOf: [{$ref: "#/components/schemas/Reservation"}, {type: "null"}]}
        checks: {type: array, items: {$ref: "#/components/schemas/Check"}}
    Check:
      type: object
      required: [requirement, verdict, asked, offered]
      properties:
        requirement: {type: string}
        verdict: {$ref: "#/components/schemas/Verdict"}
        asked: {type: string}
        offered: {type: string}
    Warning:
      type: object
      required: [code, text]
      properties:
        code: {type: string}
        text: {type: string}
    Suggestion:
      type: object
      required: [text, change]
      properties:
        text: {type: string}
        change: {type: object, description: A merge patch on the description}
    Reservation:
      type: object
      required: [jobType, promoted, wholeNodes, nodeType, coresPerNode, nodes, cores, ranks, ranksPerNode, threads, memoryPerRankMiB, walltimeSeconds, softenvs, gpusPerNode, gpuModel]
      properties:
        jobType: {type: string, enum: [single, omp, mpi, mix]}
        promoted: {type: boolean}
        wholeNodes: {type: boolean}
        nodeType: {type: [string, "null"]}
        coresPerNode: {type: [integer, "null"]}
        nodes: {type: [integer, "null"], description: "The least, where ranksPerNode is null"}
        cores: {type: [integer, "null"]}
        ranks: {type: integer}
        ranksPerNode: {type: [integer, "null"]}
        threads: {type: integer}
        memoryPerRankMiB: {type: [integer, "null"]}
        walltimeSeconds: {type: [integer, "null"]}
        softenvs: {type: array, items: {type: string}}
        gpusPerNode: {type: integer}
        gpuModel: {type: [string, "null"]}
    Queues:
      type: object
      required: [queues]
      properties:
        queues: {type: array, items: {$ref: "#/components/schemas/Queue"}}
    Queue:
      type: object
      required: [id, sourceId, name, cluster, state, pauseMessage, accessRules, maxWalltimeSeconds, freeSlots, nodeTypes, softenvs]
      properties:
        id: {type: string}
        sourceId: {type: string}
        name: {type: string}
        cluster: {type: string}
        state: {type: [string, "null"]}
        pauseMessage: {type: [string, "null"]}
        accessRules: {type: array, items: {type: string}}
        maxWalltimeSeconds: {type: [integer, "null"]}
        freeSlots: {type: [integer, "null"]}
        nodeTypes: {type: array, items: {$ref: "#/components/schemas/NodeType"}}
        softenvs: {type: array, items: {$ref: "#/components/schemas/Softenv"}}
    NodeType:
      type: object
      required: [name, nodes, coresPerNode, memoryMiB, localDiskMiB, architecture, interconnects, gpus, gpuModel]
      properties:
        name: {type: [string, "null"]}
        nodes: {type: [integer, "null"]}
        coresPerNode: {type: [integer, "null"]}
        memoryMiB: {type: [integer, "null"]}
        localDiskMiB: {type: [integer, "null"]}
        architecture: {type: [string, "null"]}
        interconnects: {type: array, items: {type: string}}
        gpus: {type: integer}
        gpuModel: {type: [string, "null"]}
    Softenv:
      type: object
      required: [name, version, description]
      properties:
        name: {type: string}
        version: {type: [string, "null"]}
        description: {type: [string, "null"]}
    Imported:
      type: object
      required: [job, notCarried]
      properties:
        job: {type: object, description: "A job description, with its values as text"}
        notCarried: {type: array, items: {type: string}}
    Described:
      type: object
      required: [job]
      properties:
        job: {type: object, description: "A job description, with its values as text"}
    Jobs:
      type: object
      required: [jobs, next]
      properties:
        jobs: {type: array, items: {$ref: "#/components/schemas/Job"}, description: "Without events, warnings, keptElsewhere, retriedAs and sweep"}
        next: {type: [string, "null"], description: The cursor of the next page}
    Job:
      type: object
      required: [id, name, state, done, reasonCode, reason, waitingFor, waitingForText, expectedStart, cancelRequested, queue, reservation, schedulerId, runsAs, filesDeleted, workingDirectory, workingDirectoryRemoved, exitCode, outputs, acceptedAt, startedAt, endedAt, labels, notes, after, parent, run, parameters, runs]
      properties:
        id: {type: string}
        name: {type: string}
        state: {$ref: "#/components/schemas/State"}
        done: {type: boolean}
        reasonCode: {type: string}
        reason: {type: string}
        waitingFor: {type: [string, "null"]}
        waitingForText: {type: [string, "null"]}
        expectedStart: {type: [string, "null"], format: date-time}
        cancelRequested: {type: boolean}
        queue: {type: string}
        reservation: {$ref: "#/components/schemas/Reservation"}
        schedulerId: {type: [string, "null"]}
        runsAs: {type: string}
        filesDeleted: {type: boolean}
        workingDirectory: {type: [string, "null"]}
        workingDirectoryRemoved: {type: boolean}
        exitCode: {type: [integer, "null"]}
        outputs: {type: string, enum: [pending, complete, partial]}
        acceptedAt: {type: string, format: date-time}
        startedAt: {type: [string, "null"], format: date-time}
        endedAt: {type: [string, "null"], format: date-time}
        labels: {type: array, items: {type: string}}
        notes: {type: string}
        after: {type: array, items: {type: string}}
        parent: {type: [string, "null"], description: "Of a run, its sweep"}
        run: {type: [integer, "null"], description: "Of a run, its number, from 1"}
        parameters: {type: [object, "null"], additionalProperties: {type: string}, description: Of a run}
        runs: {oneOf: [{$ref: "#/components/schemas/Runs"}, {type: "null"}], description: Of a sweep}
        events: {type: array, items: {$ref: "#/components/schemas/Event"}}
        keptElsewhere: {type: array, items: {$ref: "#/components/schemas/Kept"}}
        warnings: {type: array, items: {$ref: "#/components/schemas/Warning"}}
        retriedAs: {type: [string, "null"], description: The id that its sweep has since a retry}
        sweep: {type: [string, "null"], description: "Of a run, the newest id of its sweep that still has it. `parent` is the id that started it"}
        project: {type: [string, "null"], description: The project whose members may see it}
        owner: {type: string}
        attempts: {type: array, items: {$ref: "#/components/schemas/Attempt"}, description: "Each leg and each queue that it was in, the oldest first"}
    Attempt:
      type: object
      additionalProperties: false
      required: [number, queue]
      properties:
        number: {type: integer}
        leg: {type: [integer, "null"]}
        queue: {type: string}
        schedulerId: {type: [string, "null"]}
        startedAt: {type: [string, "null"], format: date-time}
        endedAt: {type: [string, "null"], format: date-time}
        exitCode: {type: [integer, "null"]}
    Extension:
      type: object
      required: [parameters]
      properties:
        parameters: {type: [object, array, string], description: "As in a description. A list of values is combined with all values of the other parameters"}
    NewResults:
      type: object
      required: [results]
      properties:
        results: {type: object, description: As in a description}
    Results:
      type: object
      additionalProperties: false
      required: [columns, rows]
      properties:
        columns: {type: array, items: {type: string}}
        rows: {type: array, items: {$ref: "#/components/schemas/ResultRow"}}
    ResultRow:
      type: object
      additionalProperties: false
      required: [id, state, parameters, results]
      properties:
        id: {type: string}
        run: {type: [integer, "null"]}
        state: {$ref: "#/components/schemas/State"}
        parameters: {type: object, additionalProperties: {type: string}}
        results: {type: object, additionalProperties: {type: [number, string, "null"]}, description: "Those of a run that did not succeed may be from an unfinished calculation"}
        scaling: {type: [object, "null"], additionalProperties: {type: [number, "null"]}, description: "In a scaling study: cores, runSeconds, speedup and efficiency"}
    NewProject:
      type: object
      required: [name]
      properties:
        name: {type: string}
    Projects:
      type: object
      additionalProperties: false
      required: [projects]
      properties:
        projects: {type: array, items: {$ref: "#/components/schemas/Project"}}
    Project:
      type: object
      additionalProperties: false
      required: [name, owner, members]
      properties:
        name: {type: string}
        owner: {type: string}
        members: {type: array, items: {type: string}}
    Runs:
      type: object
      required: [total, done, states]
      properties:
        total: {type: integer}
        done: {type: integer}
        states: {type: object, additionalProperties: {type: integer}}
    Event:
      type: object
      required: [at, state, reasonCode, reason]
      properties:
        at: {type: string, format: date-time}
        state: {$ref: "#/components/schemas/State"}
        reasonCode: {type: string}
        reason: {type: string}
    Kept:
      type: object
      required: [from, to]
      properties:
        from: {type: string}
        to: {type: string}
    Remarks:
      type: object
      properties:
        project: {type: [string, "null"]}
        labels: {type: [array, "null"], items: {type: string}, description: "Up to 20, of 50 characters without a comma"}
        notes: {type: [string, "null"], description: "Up to 10,000 characters"}
    Bulk:
      type: object
      required: [action, ids]
      properties:
        action: {type: string, enum: [cancel, label, unlabel, delete-files, delete]}
        ids: {type: array, items: {type: string}, description: "Up to 1,000"}
        label: {type: string}
    Batch:
      type: object
      required: [accepted]
      properties:
        accepted:
          type: array
          items:
            type: object
            required: [job, warnings]
            properties:
              job: {$ref: "#/components/schemas/Job"}
              warnings: {type: array, items: {$ref: "#/components/schemas/Warning"}}
    BulkResult:
      type: object
      required: [done, refused]
      properties:
        done: {type: array, items: {type: string}}
        refused: {type: object, additionalProperties: {type: string}, description: "The reason, by id"}
    Report:
      type: object
      required: [used, cause, quote, advice]
      properties:
        used: {oneOf: [{$ref: "#/components/schemas/Used"}, {type: "null"}]}
        cause: {type: [string, "null"], description: What the exit code usually means}
        quote: {type: [string, "null"], description: From the logs}
        advice: {type: array, items: {$ref: "#/components/schemas/Advice"}}
    Used:
      type: object
      required: [elapsedSeconds, walltimeSeconds, timeShare, cores, cpuShare, peakMemoryMiB, memoryPerRankMiB, memoryShare, coreHours, settled]
      properties:
        elapsedSeconds: {type: integer}
        walltimeSeconds: {type: [integer, "null"]}
        timeShare: {type: [number, "null"], description: A share of 1 is all that was reserved}
        cores: {type: integer}
        cpuShare: {type: [number, "null"]}
        peakMemoryMiB: {type: [integer, "null"]}
        memoryPerRankMiB: {type: [integer, "null"]}
        memoryShare: {type: [number, "null"]}
        coreHours: {type: number}
        settled: {type: boolean, description: False while accounting is still to report}
    Advice:
      type: object
      required: [code, text, how, change, mends]
      properties:
        code: {type: string}
        text: {type: string}
        how: {type: string, enum: [again, continue, retry], description: The route to post the change to}
        change: {type: object}
        mends: {type: boolean, description: False for a saving}
    Files:
      type: object
      required: [files]
      properties:
        files: {type: array, items: {$ref: "#/components/schemas/File"}}
    File:
      type: object
      required: [path, size]
      properties:
        path: {type: string}
        size: {type: integer}
        executable: {type: boolean}
        modified: {type: [string, "null"], format: date-time, description: Null where it is not known}
    Series:
      type: object
      required: [points, across, columns, complete]
      properties:
        points: {type: array, items: {type: array, items: {type: [number, string]}}, description: "Pairs of x and y. A y that is not finite is the string nan, inf or -inf"}
        across: {type: [string, "null"], description: The name of x}
        columns: {type: array, items: {type: string}}
        complete: {type: boolean, description: "If not, ask again"}
    Upload:
      type: object
      required: [id]
      properties:
        id: {type: string}
    Received:
      type: object
      required: [received]
      properties:
        received: {type: integer, description: Bytes}
        sha256: {type: [string, "null"], description: Once the file is whole}
    Usage:
      type: object
      required: [zone, usage]
      properties:
        zone: {type: string}
        usage: {type: array, items: {$ref: "#/components/schemas/MonthOfUse"}}
    Clusters:
      type: object
      required: [clusters]
      properties:
        clusters: {type: array, items: {$ref: "#/components/schemas/Cluster"}}
    Cluster:
      type: object
      required: [name, connection, runsAs, problem, browse, sessions, queues, accounts]
      properties:
        name: {type: string}
        connection: {type: string, description: "connected, closed or refused"}
        runsAs: {type: [string, "null"], description: "Null until you have an account there"}
        problem: {type: [string, "null"]}
        browse: {type: boolean, description: "Whether you may reach its files"}
        sessions: {type: boolean}
        queues: {type: array, items: {$ref: "#/components/schemas/QueueLoad"}}
        accounts: {type: array, items: {$ref: "#/components/schemas/Allocation"}}
    QueueLoad:
      type: object
      required: [id, state, freeCores, totalCores, waitingJobs, maxWalltimeSeconds, maxCores, maxNodes]
      properties:
        id: {type: string}
        state: {type: [string, "null"]}
        freeCores: {type: [integer, "null"]}
        totalCores: {type: [integer, "null"]}
        waitingJobs: {type: [integer, "null"]}
        maxWalltimeSeconds: {type: [integer, "null"]}
        maxCores: {type: [integer, "null"]}
        maxNodes: {type: [integer, "null"]}
    Allocation:
      type: object
      required: [name, coreHoursLeft]
      properties:
        name: {type: string}
        coreHoursLeft: {type: [number, "null"], description: "Null if there is no limit"}
    OtherJobs:
      type: object
      required: [jobs]
      properties:
        jobs: {type: array, items: {$ref: "#/components/schemas/OtherJob"}}
    OtherJob:
      type: object
      required: [schedulerId, name, state, queue, elapsed]
      properties:
        schedulerId: {type: string}
        name: {type: string}
        state: {type: string, description: "queued, running, or the scheduler's word"}
        queue: {type: string}
        elapsed: {type: string, description: "As the scheduler writes it"}
    Environments:
      type: object
      required: [environments]
      properties:
        environments: {type: array, items: {$ref: "#/components/schemas/Environment"}}
    Environment:
      type: object
      required: [kind, name, path, jupyter]
      properties:
        kind: {type: string, description: "conda or venv"}
        name: {type: string, description: "What to write in that field"}
        path: {type: string}
        jupyter: {type: boolean}
    Entries:
      type: object
      required: [path, entries, total, next]
      properties:
        path: {type: string}
        entries: {type: array, items: {$ref: "#/components/schemas/Entry"}}
        total: {type: integer}
        next: {type: [string, "null"]}
    Entry:
      type: object
      required: [name, type, size, modified, opensAsDirectory, executable]
      properties:
        name: {type: string}
        type: {type: string, description: "file, directory or link"}
        size: {type: integer}
        modified: {type: [string, "null"], format: date-time}
        opensAsDirectory: {type: boolean}
        executable: {type: boolean}
    Written:
      type: object
      required: [size, version]
      properties:
        size: {type: integer}
        version: {type: string}
    Session:
      type: object
      required: [url]
      properties:
        url: {type: string}
    Site:
      type: object
      required: [name, helpUrl, announcement]
      properties:
        name: {type: string}
        helpUrl: {type: [string, "null"]}
        announcement: {type: [string, "null"]}
    SiteUsage:
      type: object
      required: [month, zone, usage]
      properties:
        month: {type: string}
        zone: {type: string}
        usage: {type: array, items: {$ref: "#/components/schemas/UsageOfUser"}}
    UsageOfUser:
      type: object
      required: [user, cluster, account, jobs, coreHours]
      properties:
        user: {type: string}
        cluster: {type: string}
        account: {type: [string, "null"]}
        jobs: {type: integer}
        coreHours: {type: number}
    MonthOfUse:
      type: object
      required: [month, cluster, coreHours]
      properties:
        month: {type: string}
        cluster: {type: string}
        coreHours: {type: number}
    Templates:
      type: object
      required: [templates]
      properties:
        templates: {type: array, items: {$ref: "#/components/schemas/Template"}}
    Template:
      type: object
      required: [id, scope, editable, source, title, about, fields]
      properties:
        id: {type: string}
        scope: {type: string, enum: [private, project, offered, shared, shipped]}
        editable: {type: boolean}
        source: {type: string}
        title: {type: string}
        about: {type: string}
        fields: {type: array, items: {$ref: "#/components/schemas/TemplateField"}}
    TemplateField:
      type: object
      required: [name, label, hint, default, choices, optional]
      properties:
        name: {type: string}
        label: {type: string}
        hint: {type: string}
        default: {type: string}
        choices: {type: array, items: {type: string}}
        optional: {type: boolean}
    Preferences:
      type: object
      properties:
        language: {type: string, description: en or ru}
        zone: {type: string, description: Such as Europe/Berlin}
        theme: {type: string, description: light or dark}
        email: {type: string}
        notify: {type: string, enum: [never, failures, all]}
    Users:
      type: object
      required: [users]
      properties:
        users: {type: array, items: {$ref: "#/components/schemas/User"}, description: "Without activeJobs, storageBytes and accounts"}
    User:
      type: object
      required: [name, signIn, admin, disabled, withdrawn, vo, createdAt]
      properties:
        name: {type: string}
        signIn: {type: string, enum: [local, ldap, oidc]}
        admin: {type: boolean}
        disabled: {type: boolean}
        withdrawn: {type: boolean, description: By the directory or provider}
        confirmedUntil: {type: [string, "null"], format: date-time, description: "When sessions and tokens stop working, unless the directory or provider confirms the user again. Null for a local user"}
        vo: {type: array, items: {type: string}}
        createdAt: {type: string, format: date-time}
        activeJobs: {type: integer}
        storageBytes: {type: integer}
        accounts: {type: array, items: {$ref: "#/components/schemas/Account"}}
        preferences: {$ref: "#/components/schemas/Preferences", description: Of the caller}
        transferKey: {type: [string, "null"], description: Of the caller}
        password: {type: string, description: Of a user who has just been made}
    NewUser:
      type: object
      required: [name]
      properties:
        name: {type: string}
        admin: {type: boolean}
    UserChange:
      type: object
      properties:
        disabled: {type: boolean}
        admin: {type: boolean}
        vo: {type: array, items: {type: string}}
    Password:
      type: object
      required: [password]
      properties:
        password: {type: string}
    Account:
      type: object
      required: [cluster, login, account, usable, authorizedKey, groups, schedulerAccounts, problem, testedAt, expiresAt,
        renewAt, needsAnswers]
      properties:
        cluster: {type: string}
        login: {type: string}
        account: {type: [string, "null"]}
        usable: {type: boolean}
        authorizedKey: {type: [string, "null"]}
        groups: {type: [array, "null"], items: {type: string}}
        schedulerAccounts: {type: [array, "null"], items: {type: string}}
        problem: {type: [string, "null"]}
        testedAt: {type: [string, "null"], format: date-time}
        expiresAt: {type: [string, "null"], format: date-time, description: "Of a certificate, a proxy or a token"}
        renewAt: {type: [string, "null"], format: date-time, description: From when you are told to renew an SSH certificate}
        needsAnswers: {type: boolean, description: Whether only a person can connect}
    Connection:
      type: object
      required: [state, prompts, question, message, problem]
      properties:
        state: {type: string, enum: [closed, asking, connected, refused]}
        prompts:
          type: array
          description: "While the state is asking and this is empty, the server is still busy. Send no answers, as []"
          items:
            type: object
            required: [text, echo]
            properties:
              text: {type: string}
              echo: {type: boolean, description: Whether the answer may be shown as it is typed}
        question: {type: [string, "null"], description: Identifies these prompts}
        message: {type: [string, "null"], description: What the server has said since the last answer}
        problem: {type: [string, "null"], description: "Why the login failed, or what does not work although it succeeded"}
    Answers:
      type: object
      properties:
        answers: {type: array, items: {type: string}, description: One for each prompt}
        question: {type: string, description: "If it is not that of the present prompts, the answers are dropped"}
    Claim:
      type: object
      required: [account]
      properties:
        account: {type: string}
        newKey: {type: boolean}
    Assignment:
      type: object
      required: [account]
      properties:
        account: {type: string}
    TransferKey:
      type: object
      required: [transferKey]
      properties:
        transferKey: {type: string}
    Tokens:
      type: object
      required: [tokens]
      properties:
        tokens: {type: array, items: {$ref: "#/components/schemas/Token"}}
    Token:
      type: object
      required: [id, name, createdAt, expiresAt]
      properties:
        id: {type: string}
        name: {type: string}
        createdAt: {type: string, format: date-time}
        expiresAt: {type: [string, "null"], format: date-time}
    AuditEvents:
      type: object
      required: [events, next]
      properties:
        events: {type: array, items: {$ref: "#/components/schemas/AuditEvent"}}
        next: {type: [string, "null"]}
    AuditEvent:
      type: object
      required: [at, user, address, action, subject, detail]
      properties:
        at: {type: string, format: date-time}
        user: {type: string}
        address: {type: string}
        action: {type: string}
        subject: {type: string}
        detail: {type: string}
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        errors: {type: array, items: {$ref: "#/components/schemas/InputError"}, description: With 400}
        chosen: {type: [string, "null"], description: With 422}
        candidates: {type: array, items: {$ref: "#/components/schemas/Candidate"}, description: With 422}
        warnings: {type: array, items: {$ref: "#/components/schemas/Warning"}, description: With 422}
        suggestions: {type: array, items: {$ref: "#/components/schemas/Suggestion"}, description: With 422}
    InputError:
      type: object
      required: [field, line, message]
      properties:
        field: {type: string}
        line: {type: [integer, "null"]}
        message: {type: string}
