apiVersion: v1
kind: Service
metadata:
  name: troupe
spec:
  selector:
    app.kubernetes.io/name: troupe-server
  ports:
    - {name: http, port: 7700, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: troupe-server
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: troupe-server
  template:
    metadata:
      labels:
        app.kubernetes.io/name: troupe-server
    spec:
      terminationGracePeriodSeconds: 20
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: troupe-server
      containers:
        - name: server
          image: troupe
          args: [serve, --workers, "0", --retention, 30d, --log-format, json]
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: troupe, key: REDIS_PASSWORD}
            - name: TROUPE_STORE
              value: redis://:$(REDIS_PASSWORD)@redis:6379
            - name: TROUPE_KEY
              valueFrom:
                secretKeyRef: {name: troupe, key: TROUPE_KEY}
            - name: TROUPE_TOKEN
              valueFrom:
                secretKeyRef: {name: troupe, key: TROUPE_TOKEN}
          ports:
            - {name: http, containerPort: 7700}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 30
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          # It waits up to three seconds for the store.
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # Requests keep coming until every node has heard that the pod is going.
            preStop:
              exec:
                command: [sleep, "5"]
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: troupe-server
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: troupe-server
