# A budget alone.
# want warning budget-blocks-drain: .*maxUnavailable is 0
apiVersion: v1
kind: List
items:
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web, namespace: demo},
  spec: {maxUnavailable: 0, selector: {matchLabels: {app: web}}}, status: {disruptionsAllowed: 0}}
