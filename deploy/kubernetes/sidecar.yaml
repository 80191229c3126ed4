# A gateway in each of the application's pods, all on one Redis. Needs Kubernetes 1.29 or later, and:
#   kubectl create secret generic oncegate --from-file=admin-token --from-file=redis-url
# Once the pods run, and only if the Redis is new:
#   kubectl exec deployment/billing -c oncegate -- oncegate store accept
apiVersion: v1
kind: Secret
metadata:
  name: oncegate-config
stringData:
  oncegate.yaml: |
    listen: 127.0.0.1:8080      # only this pod can call
    admin:
      listen: 0.0.0.0:9090      # probes and Prometheus come from outside the pod
      token: ${file:/run/secrets/oncegate/admin-token}
    log: {format: json}
    store:
      redis: ${file:/run/secrets/oncegate/redis-url}
      id: billing               # a new pod remembers nothing, so this is how it knows an emptied or another store
    upstreams:
      bank:
        url: https://api.bank.example
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: billing
spec:
  replicas: 2
  # A start that is refused then leaves every old pod running.
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app: billing}
  template:
    metadata:
      labels: {app: billing}
    spec:
      # The application's own time to stop, 30 s here, and then the gateway's drain.
      terminationGracePeriodSeconds: 180
      containers:
        - name: billing
          image: billing:1.0
          env:
            - {name: BANK_URL, value: "http://127.0.0.1:8080/bank"}
      # As an init container that keeps running, the gateway starts before the application and stops after it.
      initContainers:
        - name: oncegate
          image: oncegate:0.1.0
          restartPolicy: Always
          # To accept the change that a refused start names, add --accept=TOKEN.
          args: [run, --config=/etc/oncegate/oncegate.yaml]
          env:
            # For the commands that an operator runs with `kubectl exec`.
            - name: ONCEGATE_ADMIN_TOKEN
              valueFrom:
                secretKeyRef: {name: oncegate, key: admin-token}
          ports:
            - {name: oncegate-admin, containerPort: 9090}
          startupProbe:
            httpGet: {path: /healthz, port: 9090}
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: 9090}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 512Mi}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: oncegate-config, mountPath: /etc/oncegate, readOnly: true}
            - {name: oncegate-secrets, mountPath: /run/secrets/oncegate, readOnly: true}
            - {name: oncegate-tmp, mountPath: /tmp}
            - {name: oncegate-state, mountPath: /var/lib/oncegate}
      volumes:
        - {name: oncegate-config, secret: {secretName: oncegate-config}}
        - {name: oncegate-secrets, secret: {secretName: oncegate}}
        - {name: oncegate-tmp, emptyDir: {}}
        - {name: oncegate-state, emptyDir: {}}
