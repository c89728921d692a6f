apiVersion: apps/v1
kind: Deployment
metadata:
  name: troupe-worker
spec:
  # No replicas, so that applying this does not undo the autoscaler or `kubectl scale`.
  selector:
    matchLabels:
      app.kubernetes.io/name: troupe-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: troupe-worker
    spec:
      # SIGTERM hands the threads over within two seconds.
      terminationGracePeriodSeconds: 15
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: worker
          image: troupe
          args: [worker]
          envFrom:
            - configMapRef: {name: troupe-worker}
            # The tests' secrets and the model's key.
            - secretRef: {name: troupe-worker-secrets, optional: true}
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: troupe, key: REDIS_PASSWORD}
            - name: TROUPE_STORE
              value: redis://:$(REDIS_PASSWORD)@redis:6379
            - name: TROUPE_KEY
              valueFrom:
                secretKeyRef: {name: troupe, key: TROUPE_KEY}
          ports:
            - {name: metrics, containerPort: 7701}
          # /healthz answers 200 while the store is away too, since a restart would not help.
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 12
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 20
            timeoutSeconds: 10
          # No limit on CPU: a throttled browser makes steps time out.
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: home, mountPath: /var/lib/troupe}
      volumes:
        # Chromium's profile, its shared memory and its downloads.
        - name: tmp
          emptyDir: {sizeLimit: 4Gi}
        - name: home
          emptyDir: {sizeLimit: 1Gi}
