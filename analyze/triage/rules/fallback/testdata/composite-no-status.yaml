# A composite that has no status.
# want warning resource-degraded: Bucket leaf.* -> Bucket$
apiVersion: v1
kind: List
items:
- {apiVersion: example.com/v1, kind: Bucket, metadata: {name: leaf, namespace: demo}, status: {conditions: [{type: Ready, status: "False", message: access denied}]}}
- {apiVersion: example.com/v1, kind: Bucket, metadata: {name: composite, namespace: demo}, spec: {resourceRefs: [{apiVersion: example.com/v1, kind: Bucket, name: leaf}]}}
