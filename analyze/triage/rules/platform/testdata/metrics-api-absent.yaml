# Two autoscalers find no metrics API, and no APIService was captured.
# want warning metrics-api-down: nothing serves the metrics API metrics.k8s.io, so 2 autoscalers
apiVersion: v1
kind: List
items:
- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, namespace: shop},
  status: {conditions: [{type: ScalingActive, status: "False", reason: FailedGetResourceMetric,
    message: "the HPA was unable to compute the replica count: failed to get cpu utilization: unable to fetch metrics from resource metrics API: the server could not find the requested resource (get pods.metrics.k8s.io)"}]}}
- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, namespace: mail},
  status: {conditions: [{type: ScalingActive, status: "False", reason: FailedGetResourceMetric,
    message: "the HPA was unable to compute the replica count: failed to get cpu utilization: unable to fetch metrics from resource metrics API: the server could not find the requested resource (get pods.metrics.k8s.io)"}]}}
