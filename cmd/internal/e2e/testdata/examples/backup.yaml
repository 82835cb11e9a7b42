{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: backup, namespace: shop}}
