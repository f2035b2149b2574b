openapi: 3.1.0
info:
  title: Sluice
  version: "1"
  description: The state, the proof and the rows of one running pipeline.
security:
  - token: []
paths:
  /health:
    get:
      operationId: health
      summary: Whether a bridge runs, changes flow, and no table is stopped
      security: []
      responses:
        "200": {description: Healthy., content: &health {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
        "503": {description: Not healthy., content: *health}
  /health/live:
    get:
      operationId: live
      summary: Whether this process answers, whatever the databases do
      security: []
      responses:
        "200": {description: It does.}
  /metrics:
    get:
      operationId: metrics
      summary: The status in Prometheus's text format
      security: []
      responses:
        "200": {description: The metrics., content: {text/plain: {schema: {type: string}}}}
  /api/openapi.json:
    get:
      operationId: openapi
      summary: This description
      security: []
      responses:
        "200": {description: An OpenAPI document.}
  /api/status:
    get:
      operationId: status
      summary: What `sluice status --json` prints
      responses:
        "200": {description: "The status, healthy or not.", content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: &error {$ref: "#/components/responses/Error"}
  /api/tables:
    get:
      operationId: tables
      summary: Each entry's source, target, rules and names
      responses:
        "200": {description: "Those that run, one for each shard, and then the undeployed streams.", content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Table"}}}}}
        default: *error
  /api/tables/{table}/rows:
    parameters: [&table {$ref: "#/components/parameters/table"}]
    get:
      operationId: rowsOfTable
      summary: A page of the clean table, in key order
      parameters: &listing
        - &limit {$ref: "#/components/parameters/limit"}
        - &after {$ref: "#/components/parameters/after"}
        - {name: from, in: query, description: Start at this key., schema: {type: array, items: {type: string}}}
        - {name: key, in: query, description: Only the row with this key. Repeat it for each column of the key., schema: &texts {type: array, items: &text {type: string}}}
      responses: &rows
        "200":
          description: The rows. A page ends early after about 4 MiB.
          headers: &link {Link: {description: 'The next page, as `rel="next"`, if there is one.', schema: *text}}
          content: {application/json: {schema: &rowList {type: array, items: &row {$ref: "#/components/schemas/Row"}}}}
        default: *error
  /api/tables/{table}/rows/{key}:
    parameters: [*table, &key {$ref: "#/components/parameters/key"}]
    get:
      operationId: rowOfTable
      summary: One row of the clean table
      responses: &oneRow
        "200": {description: The row., content: {application/json: {schema: *row}}}
        default: *error
  /api/tables/{table}/rejects:
    parameters: [*table]
    get:
      operationId: rejects
      summary: A page of the rows that are refused at present
      parameters: [*limit, *after]
      responses:
        "200":
          description: Each as `sluice rejects --json` prints it.
          headers: *link
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Reject"}}}}
        default: *error
  /api/tables/{table}/explain:
    parameters: [*table]
    get:
      operationId: explain
      summary: Why one row is missing, or is as it is
      parameters:
        - {name: key, in: query, required: true, description: "The key, as `sluice explain` takes it.", schema: *texts}
      responses:
        "200": {description: What `sluice explain --json` prints., content: {application/json: {schema: {$ref: "#/components/schemas/Explanation"}}}}
        default: *error
  /api/tables/{table}/verify:
    parameters: [*table]
    post:
      operationId: startVerify
      summary: Compare the target with the rules applied to its source
      parameters:
        - {name: repair, in: query, description: Mend the keys that differ., schema: &flag {type: boolean}}
        - {name: wait, in: query, description: Answer only when the run has ended., schema: *flag}
      responses:
        "200": {description: The run has ended., content: &run {application/json: {schema: {$ref: "#/components/schemas/Run"}}}}
        "202": {description: The run has started., content: *run}
        default: *error
    get:
      operationId: latestVerify
      summary: The table's latest run in this process
      responses:
        "200": {description: The run., content: *run}
        default: *error
    delete:
      operationId: cancelVerify
      summary: End the table's run
      responses:
        "200": {description: The run., content: *run}
        default: *error
  /api/tables/{table}/pause:
    parameters: [*table]
    post:
      operationId: pause
      summary: Stop writing the table until it is resumed
      responses: &pausing
        "200":
          description: Recorded. The status shows when the bridge has followed.
          content: {application/json: {schema: {type: object, properties: {target: *text, paused: *flag}}}}
        default: *error
  /api/tables/{table}/resume:
    parameters: [*table]
    post:
      operationId: resume
      summary: Write the table again, and bring it up to date
      responses: *pausing
  /api/tables/{table}/preview:
    parameters: [*table]
    post:
      operationId: preview
      summary: Try other rules on the source's first 1,000 rows, changing nothing
      requestBody: {required: true, description: At most 64 KiB., content: {application/json: {schema: &rules {$ref: "#/components/schemas/Rules"}}}}
      responses:
        "200": {description: "The trial, or the rules' problems.", content: {application/json: {schema: {$ref: "#/components/schemas/Preview"}}}}
        default: *error
  /api/tables/{table}/apply:
    parameters: [*table]
    post:
      operationId: apply
      summary: Write other rules into the table's own entry and apply them; needs http.edit-rules
      parameters:
        - {name: dry-run, in: query, description: "Only count what each table would gain, lose and change.", schema: *flag}
      requestBody: {required: true, description: At most 64 KiB., content: {application/json: {schema: *rules}}}
      responses:
        "200":
          description: Applied, or with dry-run the tables that would change.
          content: {application/json: {schema: {type: object, properties: {applied: *flag, tables: {type: array, items: {$ref: "#/components/schemas/Effect"}}}}}}
        default: *error
  /api/{name}:
    parameters: [&name {$ref: "#/components/parameters/name"}]
    get:
      operationId: rows
      summary: A page of the clean table, in key order
      parameters: *listing
      responses: *rows
    post:
      operationId: insert
      summary: Insert rows into the raw table, all or none
      parameters:
        - {name: wait, in: query, description: Wait up to 5 s for the rows to pass through the pipeline., schema: {type: boolean, default: true}}
      requestBody:
        required: true
        description: One object, an array, or one object a line; at most 1 MiB and 10,000 rows.
        content:
          application/json: {schema: {oneOf: [*row, *rowList]}, example: {name: 张三, age: 20}}
          application/x-ndjson: {schema: *text}
      responses:
        "201": {description: Committed., content: {application/json: {schema: {type: object, properties: {inserted: &count {type: integer, format: int64}, cleaned: *flag}}}}}
        default: *error
  /api/{name}/{key}:
    parameters: [*name, *key]
    get:
      operationId: row
      summary: One row of the clean table
      responses: *oneRow
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: The token that ends the dashboard's link.}
  parameters:
    table: {name: table, in: path, required: true, description: "The target or the source table; for a shard or a sink, the entry's `target` in /api/tables.", schema: *text, example: clean.t_user}
    name: {name: name, in: path, required: true, description: A table's `api` in the pipeline file., schema: *text, example: user}
    key: {name: key, in: path, required: true, description: "The key's values, separated by commas.", schema: *text}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    after: {name: after, in: query, description: A cursor from the Link header., schema: *text}
  responses:
    Error:
      description: >-
        400 a bad request; 401 no token or a wrong one; 403 another site or host name, or editing is off; 404 no such
        table or row; 405 posting is off; 409 a clash with another row, or a run in progress;
        413 too large; 503 a database failed.
      content: {application/json: {schema: {type: object, properties: {error: *text, remedy: *text}}}}
  schemas:
    Health:
      type: object
      properties: {healthy: *flag, problems: *texts}
    Status:
      type: object
      properties:
        pipeline: *text
        running: *flag
        healthy: *flag
        trouble: *text
        lastError: *text
        lagSeconds: *count
        recordsBehind: *count
        tables: {type: array, items: {$ref: "#/components/schemas/TableStatus"}}
        notes: {type: array, items: *text, description: "What the user should know of the source, though changes flow."}
    TableStatus:
      type: object
      properties:
        target: *text
        state: {enum: [live, copying, settling, reconciling, paused, stopped, not running]}
        detail: *text
        lagSeconds: *count
        kept: *count
        dropped: &countsByRule {type: object, additionalProperties: *count}
        deleted: *count
        rejects: *count
        provable: {type: boolean, description: "False for a topic, and for rows without a key that go to a sink."}
        provedAt: {type: [string, "null"], format: date-time}
        auditRepairs: *count
        wrongRows: {type: integer, description: "How many rows verify has found wrong, until the table is mended."}
        unapplied: {type: array, items: *text, description: "The rules of its patterns whose columns it lacks, as in `keep live`."}
        heldBack: {type: array, items: *text, description: The source's columns that wait to be admitted.}
        notices: {type: array, items: *text, description: "What to do about those, and about columns that an earlier release left behind."}
    Table:
      type: object
      properties:
        source: {type: string, description: "Its `from`, or one shard of it."}
        target: {type: string, description: The name that paths and the status know it by.}
        destination: {type: string, description: Its `to`.}
        stream: {type: [string, "null"], description: Its `name`.}
        deployed: *flag
        rules: *rules
        ownRules: {oneOf: [*rules, {type: "null"}], description: "Those of its own entry, without its patterns'; null where none can be tried."}
        applies: {type: boolean, description: Whether a draft may be applied.}
        api: {type: [string, "null"]}
        takesPosts: *flag
        view: {type: boolean, description: "Whether it is a view, or reads one."}
        select: {type: [string, "null"], description: "A view's SELECT, or its `one-per` in words."}
        reads: {type: array, items: *text, description: "Its source, or the tables that a view reads."}
    Rules:
      type: object
      properties:
        keep: &ruleList {type: array, items: {type: object, required: [name, expression], properties: {name: *text, expression: *text}}}
        set: *ruleList
        omit: *texts
        only: {type: array, items: *text, readOnly: true}
        mask: {type: array, readOnly: true, items: {type: object, properties: {column: *text, mask: {enum: [HASH, EMAIL, DIGITS, NAME]}}}}
        rename: {type: array, readOnly: true, items: {type: object, properties: {column: *text, to: *text}}}
        mode: {enum: [MARKING, DROPPED, null], readOnly: true}
    Effect:
      type: object
      properties: {target: *text, gain: *count, lose: *count, change: *count, statements: *texts, emptied: *texts}
    Row:
      type: object
      description: Values by column. DECIMAL, dates and JSON are text, bytes are base64, and TIMESTAMP is in UTC.
      additionalProperties: true
    Reject:
      type: object
      properties: {table: *text, key: *text, column: *text, reason: *text}
    Explanation:
      type: object
      properties:
        target: *text
        key: *text
        source: &shown {type: object, description: Values as people read them; empty where there is no row., additionalProperties: *text}
        rules:
          type: array
          items: {type: object, properties: {section: {enum: [keep, set]}, name: *text, expression: *text, saw: *shown, result: *text}}
        expected: *shown
        actual: *shown
        reject: *text
        conclusion: *text
    Run:
      type: object
      properties:
        state: {enum: [none, running, done, cancelled, failed]}
        repair: *flag
        detail: *text
        report: {oneOf: [{$ref: "#/components/schemas/Report"}, &nothing {type: "null"}]}
    Report:
      type: object
      description: One table of `sluice verify --json`, with up to 100 keys of each kind.
      properties:
        target: *text
        right: *flag
        comparable: *flag
        decided: *flag
        rows: *count
        missing: *count
        extra: *count
        different: *count
        disputed: *count
        refused: *count
        repaired: *count
        note: *text
        findings:
          type: array
          items: {type: object, properties: {kind: {enum: [MISSING, EXTRA, DIFFERENT, REFUSED, DISPUTED]}, key: *text, columns: *texts, reason: *text}}
    Preview:
      type: object
      properties:
        problems:
          type: array
          items: {type: object, properties: {part: {enum: [keep, set, omit, ""]}, index: *count, cause: *text, remedy: *text}}
        yaml: *text
        statements: *texts
        trial: {oneOf: [{$ref: "#/components/schemas/Trial"}, *nothing]}
    Trial:
      type: object
      properties:
        rows: *count
        whole: *flag
        kept: *count
        dropped: *countsByRule
        refused: *count
        samples: {type: array, items: {type: object, properties: {what: *text, before: *shown, after: *shown}}}
