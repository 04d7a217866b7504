# No controller runs, so the statuses are written here.
{apiVersion: v1, kind: Namespace, metadata: {name: plain}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: plain}}
---
apiVersion: v1
kind: Node
metadata: {name: plain-1, labels: {node-role.kubernetes.io/worker: ""}}
status:
  conditions: [{type: Ready, status: "True"}]
  addresses: [{type: InternalIP, address: 10.2.0.1}]
  nodeInfo: {kubeletVersion: v1.37.2, osImage: Debian, kernelVersion: "6.12", containerRuntimeVersion: "containerd://2.1"}
---
{apiVersion: v1, kind: Node, metadata: {name: plain-2}, spec: {unschedulable: true}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: plain}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: example.io/web:1}]}
status: {replicas: 2, updatedReplicas: 2, readyReplicas: 1, availableReplicas: 1}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web-1, namespace: plain}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: example.io/web:1}]}
status: {replicas: 2, readyReplicas: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-1-a
  namespace: plain
  labels: {app: web}
  # A cluster's user cannot move an object into a workspace.
  annotations: {kcp.io/cluster: root, kcpedia.io/path: root}
spec: {nodeName: plain-1, containers: [{name: web, image: example.io/web:1}]}
status:
  phase: Running
  qosClass: BestEffort
  podIP: 10.1.0.5
  containerStatuses: [{name: web, image: example.io/web:1, imageID: "", ready: false, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: probe, namespace: plain}
spec: {hostNetwork: true, restartPolicy: Never, containers: [{name: probe, image: example.io/probe:1}]}
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: plain}
spec: {selector: {app: web}, ports: [{port: 80}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: waiting, namespace: plain}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: example.io/job:1}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: halfway, namespace: plain}
spec: {completions: 2, template: {spec: {restartPolicy: Never, containers: [{name: job, image: example.io/job:1}]}}}
status: {succeeded: 1}
