# Ways in which operators write a status, judged with no table, as captured at
# 2026-01-10T12:00:00Z. The verdicts are model-labelled.

# no status: want Unknown
apiVersion: example.com/v1
kind: Widget
---
# status of plain facts: want Unknown
apiVersion: example.com/v1
kind: Widget
status: {url: "https://error.example.com", id: 7}
---
# ready: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Ready, status: "True"}]}
---
# not ready, with no cause: want Degraded
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Ready, status: "False"}]}
---
# being created: want Progressing
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Ready, status: "False", reason: Creating, lastTransitionTime: "2026-01-10T11:58:00Z"}]}
---
# being created for days: want Degraded for 9d
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Ready, status: "False", reason: Creating, lastTransitionTime: "2026-01-01T00:00:00Z"}]}
---
# creation that fails: want Degraded quota
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Ready, status: "False", reason: Creating, message: "create failed: quota"}]}
---
# a name in the message is no error: want Progressing
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Ready, status: "False", reason: Pending, message: "waiting for error-pages"}]}
---
# a verb of its own: want Progressing
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Ready, status: "False", reason: UnpackingBundle}]}
---
# run under way: want Progressing
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Succeeded, status: "Unknown", reason: Running}]}
---
# run that failed: want Degraded
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Succeeded, status: "False", reason: PipelineRunTimeout}]}
---
# ready and not synced: want Degraded ReconcileError
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False", reason: ReconcileError}]}
---
# available and degraded: want Degraded Degraded=True
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Available, status: "True", lastTransitionTime: "2026-01-10T11:59:50Z"}, {type: Degraded, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}]}
---
# cluster operator at rest: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Available, status: "True", reason: AsExpected}, {type: Progressing, status: "False"}, {type: Degraded, status: "False"}, {type: Upgradeable, status: "False", reason: AdminAckRequired}, {type: EvaluationConditionsDetected, status: "Unknown", reason: NoData}]}
---
# cluster operator at work: want Progressing
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Available, status: "True"}, {type: Progressing, status: "True", reason: Deploying}, {type: Degraded, status: "False"}]}
---
# Progressing that stays True: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Available, status: "True"}, {type: Progressing, status: "True", reason: NewReplicaSetAvailable}]}
---
# pool of machines at rest: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Updated, status: "True"}, {type: Updating, status: "False"}, {type: NodeDegraded, status: "False"}]}
---
# negative type: want Degraded
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: NotReady, status: "True", reason: TimeoutException}]}
---
# errors as a type: want Degraded
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Ready, status: "False"}, {type: HasErrors, status: "True"}]}
---
# denied errors as a type: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: NoErrors, status: "True"}, {type: NoWarnings, status: "False"}]}
---
# terminal: want Degraded
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: ACK.Terminal, status: "True", message: "bad parameter"}]}
---
# warning beside Ready: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Warning, status: "True", reason: DeprecatedFields}, {type: Ready, status: "True"}]}
---
# idle scaler: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Ready, status: "True"}, {type: Active, status: "False", reason: ScalerNotActive}, {type: Fallback, status: "False", reason: NoFallbackFound}, {type: Paused, status: "Unknown"}]}
---
# optional part: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Ready, status: "True"}, {type: BackupReady, status: "False", reason: NotConfigured}, {type: UpdateAvailable, status: "False"}]}
---
# part with a bad word in its name: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: DeadLetterSinkResolved, status: "True"}, {type: FailureDomainsReady, status: "True"}]}
---
# severity of an error: want Degraded
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Ready, status: "False", reason: Waiting, severity: Error}]}
---
# severity of information: want Progressing
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Ready, status: "False", reason: NoInstance, severity: Info}]}
---
# stages kept as history: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Creating, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}, {type: Failed, status: "True", lastTransitionTime: "2026-01-10T11:58:00Z"}, {type: Ready, status: "True", lastTransitionTime: "2026-01-10T11:59:50Z"}]}
---
# history that ends badly: want Degraded
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Running, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}, {type: Failed, status: "True", lastTransitionTime: "2026-01-10T11:59:50Z"}]}
---
# conditions by type: want Degraded Ready=False
apiVersion: example.com/v1
kind: Widget
status: {conditions: {Ready: {status: "False"}}}
---
# status of an older generation: want Progressing generation 4, and the object is at 5
apiVersion: example.com/v1
kind: Widget
metadata: {generation: 5}
status: {observedGeneration: 4, conditions: [{type: Ready, status: "True"}]}
---
# failure of an older generation: want Progressing
apiVersion: example.com/v1
kind: Widget
metadata: {generation: 5}
status: {conditions: [{type: Ready, status: "False", reason: Failed, observedGeneration: 4}]}
---
# failure that holds the generation back: want Degraded
apiVersion: example.com/v1
kind: Widget
metadata: {generation: 5}
status: {observedGeneration: 4, conditions: [{type: Ready, status: "False", reason: Failed, observedGeneration: 5}]}
---
# hash for a generation: want Healthy
apiVersion: example.com/v1
kind: Widget
metadata: {generation: 5}
status: {observedGeneration: 7c9f, conditions: [{type: Ready, status: "True"}]}
---
# parent that refuses: want Degraded parents[1]: Accepted=False
apiVersion: example.com/v1
kind: Widget
status: {parents: [{conditions: [{type: Accepted, status: "True"}]}, {conditions: [{type: Accepted, status: "False", reason: NotAllowedByListeners}]}]}
---
# parents that accept: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {parents: [{conditions: [{type: Accepted, status: "True"}, {type: ResolvedRefs, status: "True"}]}]}
---
# listener in conflict: want Degraded listeners[0]
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Programmed, status: "True"}], listeners: [{conditions: [{type: Conflicted, status: "True"}]}]}
---
# phase that failed in part: want Degraded
apiVersion: example.com/v1
kind: Widget
status: {phase: PartiallyFailed, errors: 2}
---
# phase as a sentence: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {phase: Cluster in healthy state}
---
# phase as a sentence, at work: want Progressing
apiVersion: example.com/v1
kind: Widget
status: {phase: Setting up primary}
---
# running is the goal: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {phase: Running}
---
# running is not the goal: want Progressing
apiVersion: example.com/v1
kind: TestRun
status: {phase: Running}
---
# step retried in a run that succeeded: want Healthy
apiVersion: example.com/v1
kind: TestRun
status: {phase: Succeeded, nodes: {a: {phase: Failed}}}
---
# running with a part down: want Degraded PodsHealthy
apiVersion: example.com/v1
kind: Widget
status: {phase: Running, conditions: [{type: PodsHealthy, status: "False"}]}
---
# ready with a task that failed: want Degraded tasks[0].state is FAILED
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Ready, status: "True"}], connector: {tasks: [{state: FAILED}]}}
---
# ready, whatever the last backup did: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: Ready, status: "True"}], lastBackup: {phase: Failed}, history: [{state: Failed}]}
---
# red: want Degraded
apiVersion: example.com/v1
kind: Widget
status: {phase: Ready, health: red}
---
# nested health: want Degraded HEALTH_ERR
apiVersion: example.com/v1
kind: Widget
status: {state: Created, store: {health: HEALTH_ERR}}
---
# nested state: want Degraded
apiVersion: example.com/v1
kind: Widget
status: {applicationState: {state: SUBMISSION_FAILED}}
---
# qualified state: want Degraded
apiVersion: example.com/v1
kind: Widget
status: {jobManagerDeploymentStatus: ERROR}
---
# printable status: want Degraded
apiVersion: example.com/v1
kind: Widget
status: {printableStatus: ErrorUnschedulable}
---
# stopped machine: want Suspended
apiVersion: example.com/v1
kind: Widget
status: {printableStatus: Stopped, conditions: [{type: Ready, status: "False", reason: VMINotExists, message: "VMI does not exist"}]}
---
# not compliant: want Degraded
apiVersion: example.com/v1
kind: Widget
status: {compliant: NonCompliant}
---
# error field: want Degraded no credentials
apiVersion: example.com/v1
kind: Widget
status: {phase: Pending, errorMessage: no credentials}
---
# empty error fields: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {state: ok, error: "", errors: [], failures: 0, failed: false}
---
# error that is past: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {lastError: timeout, failureCount: 2, conditions: [{type: Ready, status: "True"}]}
---
# flag with a failure: want Degraded
apiVersion: example.com/v1
kind: Widget
status: {ready: false, message: failed to reach the bucket}
---
# flag: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {ready: true}
---
# replicas short: want Progressing 1/3
apiVersion: example.com/v1
kind: Widget
spec: {replicas: 3}
status: {readyReplicas: 1}
---
# no replica for days: want Degraded 0/3
apiVersion: example.com/v1
kind: Widget
metadata: {creationTimestamp: "2026-01-01T00:00:00Z"}
spec: {replicas: 3}
status: {readyReplicas: 0}
---
# replicas ready: want Healthy 3/3
apiVersion: example.com/v1
kind: Widget
spec: {replicas: 3}
status: {readyReplicas: 3}
---
# suspended: want Suspended
apiVersion: example.com/v1
kind: Widget
spec: {suspend: true}
status: {conditions: [{type: Ready, status: "False", reason: Failed}]}
---
# paused by annotation: want Suspended
apiVersion: example.com/v1
kind: Widget
metadata: {annotations: {example.com/paused: "true"}}
status: {conditions: [{type: Ready, status: "True"}]}
---
# annotation that is off: want Healthy
apiVersion: example.com/v1
kind: Widget
metadata: {annotations: {example.com/paused: "false"}}
status: {conditions: [{type: Ready, status: "True"}]}
---
# teardown that still moves: want Progressing being deleted
apiVersion: example.com/v1
kind: Widget
metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}
status: {conditions: [{type: Ready, status: "False", reason: Deleting, lastTransitionTime: "2026-01-10T11:58:00Z"}]}
---
# a bad word that states a fact: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: PublicAccessBlocked, status: "True", reason: Enforced}, {type: Available, status: "True"}]}
---
# a bad word that its reason bears out: want Degraded UpgradeBlocked
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: UpgradeBlocked, status: "True", reason: InvalidVersion}, {type: Available, status: "True"}]}
---
# a bad word with no summary against it: want Degraded UpgradeBlocked
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: UpgradeBlocked, status: "True"}]}
---
# a part that once failed: want Healthy
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: InstallerDegraded, status: "False"}], nodes: [{lastFailedReason: InstallerFailed, lastFailedCount: 1}]}
---
# a part that failed and still does: want Degraded InstallerDegraded
apiVersion: example.com/v1
kind: Widget
status: {conditions: [{type: InstallerDegraded, status: "True"}, {type: PodsAvailable, status: "True"}], nodes: [{lastFailedReason: InstallerFailed}]}
---
# a part that failed, and no other word: want Degraded InstallerFailed
apiVersion: example.com/v1
kind: Widget
status: {nodes: [{lastFailedReason: InstallerFailed}]}
---
# part that is another object: want Degraded Subscription cache: InstallPlanFailed=True
apiVersion: example.com/v1
kind: Widget
status: {components: {refs: [{kind: Subscription, name: cache, conditions: [{type: InstallPlanFailed, status: "True"}]}]}}
