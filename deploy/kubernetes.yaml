# Set the two addresses below, make the image available to the cluster, and create the secret:
#   kubectl create secret generic formline --from-literal=FORMLINE_WEB_TOKEN=<a secret>
# Passwords (FORMLINE_SASL_PASSWORD, or a FORMLINE_REDIS that holds one) belong in that secret too.
apiVersion: v1
kind: ConfigMap
metadata:
  name: formline
data:
  FORMLINE_BROKER: kafka:9092
  FORMLINE_REDIS: redis://redis:6379/0
  FORMLINE_WEB_HOST: 0.0.0.0
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: formline-worker
spec:
  replicas: 2
  selector:
    matchLabels: {app: formline-worker}
  template:
    metadata:
      labels: {app: formline-worker}
    spec:
      # A Service called formline-web would otherwise set FORMLINE_WEB_PORT.
      enableServiceLinks: false
      automountServiceAccountToken: false
      containers:
        - name: worker
          image: formline:0.1.0
          envFrom:
            - configMapRef: {name: formline}
            - secretRef: {name: formline}
          ports:
            - {name: web, containerPort: 6066}
          startupProbe:
            httpGet: {path: /readyz, port: web}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /readyz, port: web}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: web}
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 1Gi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: formline-worker
spec:
  selector: {app: formline-worker}
  ports:
    - {name: web, port: 6066, targetPort: web}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: formline-season-worker
spec:
  replicas: 1
  selector:
    matchLabels: {app: formline-season-worker}
  template:
    metadata:
      labels: {app: formline-season-worker}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      containers:
        # It serves no port. It exits when it cannot go on, and sizes its work to the memory limit.
        - name: season-worker
          image: formline:0.1.0
          command: [formline, season-worker]
          envFrom:
            - configMapRef: {name: formline}
            - secretRef: {name: formline}
          resources:
            requests: {cpu: 250m, memory: 1Gi}
            limits: {memory: 5Gi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
