# A long message keeps its end.
# want warning resource-degraded: Bucket b: Ready=False: (create failed: )+access denied
apiVersion: v1
kind: List
items:
- {apiVersion: example.com/v1, kind: Bucket, metadata: {name: b, namespace: demo},
  status: {conditions: [{type: Ready, status: "False", message: "create failed: create failed: create failed: create failed: create failed: create failed: create failed: create failed: create failed: create failed: create failed: create failed: create failed: create failed: create failed: create failed: create failed: create failed: create failed: create failed: create failed: create failed: access denied"}]}}
