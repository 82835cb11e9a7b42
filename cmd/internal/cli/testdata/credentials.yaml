# A credential in each place where one is known to hide. The test encodes what is
# in base64(), gzip() and zip(), from the inside out.
- apiVersion: v1
  kind: Secret
  type: Opaque
  metadata:
    name: s
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"v1","kind":"Secret","metadata":{"name":"s"},"stringData":{"phrase":"CANARY-one"}}'
      kapp.k14s.io/original: '{"apiVersion":"v1","kind":"Secret","metadata":{"name":"s"},"stringData":{"phrase":"CANARY-kapp"}}'
      kapp.k14s.io/original-diff: "- type: replace\n  path: /stringData/phrase\n  value: CANARY-kapp-diff\n"
      objectset.rio.cattle.io/applied: 'base64(gzip({"kind":"Secret","data":{"phrase":"base64(CANARY-rancher)"}}))'
      banzaicloud.com/last-applied: 'base64(zip({"data":{"phrase":"base64(CANARY-banzai)"}}))'
      openshift.io/token-secret.value: CANARY-openshift
  data: {phrase: base64(CANARY-one)}
  stringData: {other: CANARY-string-data}
- apiVersion: v1
  kind: Secret
  type: kubernetes.io/service-account-token
  metadata: {name: token}
  data: {token: base64(CANARY-service-account)}
- apiVersion: v1
  kind: Secret
  type: helm.sh/release.v1
  metadata: {name: sh.helm.release.v1.shop.v1, labels: {owner: helm, name: shop}}
  data: {release: 'base64(base64(gzip({"config":{"phrase":"CANARY-helm"}})))'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: sh.helm.release.v1.shop.v2, labels: {owner: helm, name: shop}}
  data: {release: 'base64(gzip({"config":{"phrase":"CANARY-helm-configmap"}}))'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: settings, annotations: {example.com/api-token: CANARY-annotation}}
  data: {app.ini: "host=db\npassword=canary7f3a9c-ini\n"}
  binaryData: {app.env: base64(DB_PASSWORD=CANARY-binary-data)}
- apiVersion: v1
  kind: Pod
  metadata:
    name: app
    annotations:
      proxy.istio.io/overrides: '{"containers":[{"name":"istio-proxy","env":[{"name":"API_TOKEN","value":"CANARY-istio"}]}]}'
  spec: &spec
    nodeName: worker-1
    containers: &containers
    - name: app
      image: app:1
      command: [app, --password=CANARY-command]
      args: [--token, CANARY-args]
      env:
      - {name: DB_PASSWORD, value: canary7f3a9c-env}
      - {name: UPSTREAM, value: "postgres://app:canary7f3a9c-url@db.example:5432/shop"}
      livenessProbe: {exec: {command: [mysqladmin, ping, -pCANARY-probe]}}
      readinessProbe: {httpGet: {port: 80, httpHeaders: [{name: Authorization, value: Bearer CANARY-header}]}}
      lifecycle: {preStop: {exec: {command: [sh, -c, redis-cli -a CANARY-hook save]}}}
    initContainers: *containers
    ephemeralContainers: *containers
    volumes:
    - {name: csi, csi: {driver: csi.example.com, volumeAttributes: {password: CANARY-csi}}}
    - {name: flex, flexVolume: {driver: example/cifs, options: {password: CANARY-flex}}}
  status:
    phase: Running
    containerStatuses:
    - name: app
      restartCount: 9
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, message: "login failed, password=CANARY-termination"}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: app, uid: app}
  spec: &workload {selector: {matchLabels: {app: app}}, template: {metadata: {labels: {app: app}}, spec: *spec}}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: app-1
    labels: {app: app}
    annotations: {deployment.kubernetes.io/revision: "1"}
    ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: app, uid: app, controller: true}]
  spec: *workload
- {apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: app-1}, revision: 1, data: {spec: *workload}}
- apiVersion: v1
  kind: Event
  metadata: {name: app.1}
  involvedObject: {apiVersion: v1, kind: Pod, namespace: shop, name: app}
  type: Warning
  message: "Get https://app:CANARY-event@example.com: refused"
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: gluster}, parameters: {restuserkey: CANARY-7f3a9c1b2d4e, password: CANARY-class}}
- {apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: web}, spec: {tls: {key: CANARY-route}}}
- {apiVersion: oauth.openshift.io/v1, kind: OAuthClient, metadata: {name: console}, secret: CANARY-client, additionalSecrets: [CANARY-additional]}
- {apiVersion: oauth.openshift.io/v1, kind: OAuthAccessToken, metadata: {name: sha256~x}, authorizeToken: CANARY-authorize, refreshToken: CANARY-refresh}
- {apiVersion: build.openshift.io/v1, kind: BuildConfig, metadata: {name: web}, spec: {triggers: [{github: {secret: CANARY-webhook}}]}}
- apiVersion: machineconfiguration.openshift.io/v1
  kind: MachineConfig
  metadata: {name: worker}
  spec:
    config:
      storage:
        files:
        - {path: /var/lib/kubelet/config.json, contents: {source: 'data:;base64,base64({"auths":{"r":{"auth":"base64(me:CANARY-ignition)"}}})'}}
        - {path: /etc/app.env, contents: {source: "data:,password%3DCANARY-ignition-url%0A"}}
- {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: shop}, spec: {values: {db: {password: CANARY-flux}}}}
- apiVersion: helm.cattle.io/v1
  kind: HelmChart
  metadata: {name: shop}
  spec: {valuesContent: "db:\n  password: CANARY-values\n", set: {db.password: CANARY-set}}
