# The built-in log signatures. Where two match one record, the earlier counts, and so does the earlier pattern.
rules:
- name: log-wrong-architecture
  description: A container's program is built for another processor than its node has.
  signature: true
  when:
  - log:
    - 'exec:? "?(?P<path>/[^\s:"]+)"?: exec format error'
    - '(?i)exec format error'
    - 'This program can only be run on AMD64 processors'
    - 'CPU does not support x86-64-v\d'
  message: "{who} is not built for its node's architecture"
  fix: >-
    Build the image for the node's architecture too, or keep the pods off such nodes with a nodeSelector for
    kubernetes.io/arch. If the command is a script, see that it begins with #!.
  samples:
  - 'exec /detector: exec format error'
  - 'standard_init_linux.go:228: exec user process caused: exec format error'
  - '/entrypoint.sh: line 4: /app/server: cannot execute binary file: Exec format error'
  - "OSError: [Errno 8] Exec format error: '/usr/bin/tool'"
  - 'Fatal glibc error: CPU does not support x86-64-v2'
  look_alikes:
  - 'exec /app: no such file or directory'
  - 'ERROR date format error in row 4'

- name: log-forbidden
  description: A container fails because RBAC refuses one of its requests to the API server.
  signature: true
  when:
  # The groups go into a command, and so hold nothing that a shell acts on.
  - log:
    - '(?:"(?P<object>[^"\s]+)" )?is forbidden: User "(?P<user>[\w:.@/#+=-]+)" cannot (?P<verb>\w+) resource "(?P<resource>[\w./-]+)" in API group "(?P<group>[\w.-]*)"(?: in the namespace "(?P<scope>[\w-]+)")?'
    - 'forbidden: User "(?P<user>[\w:.@/#+=-]+)" cannot (?P<verb>\w+) path "(?P<path>[\w./-]+)"'
    followed_by: '(?i)caches? (to )?(be )?sync|informer|problem running manager|leader ?election|forbidden|timed out waiting'
  message:
  - '{user} may not {verb} {resource}'
  - '{user} may not {verb} {path}'
  fix: Grant that in a Role or ClusterRole, and bind it to {user}.
  samples:
  - 'W0302 11:56:31.000000       1 reflector.go:569] failed to list *v1.ConfigMap: configmaps is forbidden: User "system:serviceaccount:db:op" cannot list resource "configmaps" in API group "" at the cluster scope'
  - '{"level":"error","msg":"no lock","error":"leases.coordination.k8s.io \"op\" is forbidden: User \"system:serviceaccount:db:op\" cannot get resource \"leases\" in API group \"coordination.k8s.io\" in the namespace \"db\""}'
  - 'HTTP response body: {"kind":"Status","message":"pods is forbidden: User \"system:serviceaccount:a:b\" cannot list resource \"pods\" in API group \"\" in the namespace \"a\"","code":403}'
  - 'Error from server (Forbidden): forbidden: User "system:serviceaccount:a:b" cannot get path "/metrics"'
  look_alikes:
  - 'Error creating: pods "web-1" is forbidden: exceeded quota: compute'
  - '10.0.0.1 - - "GET /admin HTTP/1.1" 403 Forbidden'

- name: log-api-not-served
  description: A container asks the API server for a type or version that it does not serve.
  signature: true
  when:
  - log:
    - '[Ff]ailed to list \*?(?P<type>[\w.]+): the server could not find the requested resource'
    - 'no matches for kind "(?P<type>\w+)" in version "(?P<version>[\w./-]+)"'
    followed_by: '(?i)caches? (to )?(be )?sync|informer|problem running manager|timed out waiting'
  message:
  - '{who} asks for {type} in {version}, which the API server does not serve'
  - '{who} asks for {type}, which the API server does not serve'
  fix: Install the CRD that it needs, or run a release of it that fits this cluster. kubectl api-resources lists what is served.
  samples:
  - 'E0302 11:00:00.000000       1 reflector.go:156] Failed to list *v1beta1.Ingress: the server could not find the requested resource'
  - 'ERROR setup unable to create controller {"error": "no matches for kind \"Certificate\" in version \"cert-manager.io/v1\""}'
  look_alikes:
  - 'Error from server (NotFound): the server could not find the requested resource (get pods web)'

- name: log-database-unknown
  description: A container names a database that its server lacks, or that its user may not use.
  signature: true
  when:
  - log:
    - "Unknown database '(?P<database>[^']+)'"
    - "Access denied for user '(?P<user>[^']*)'@'[^']*' to database '(?P<database>[^']+)'"
    - '(FATAL: +|pq: |error: |3D000: )database "(?P<database>[^"]+)" does not exist'
    - 'Cannot open database "(?P<database>[^"]+)" requested by the login'
    # These are a server's words about its clients.
    unless: &server '\[\d+\] (\S+ )?FATAL: |\[(Note|Warning)\] (\[MY-\d+\] \[Server\] )?Access denied|Logon +Login failed'
  message:
  - '{who} names the database {database}, which does not exist or is not granted to user {user}'
  - '{who} names the database {database}, which does not exist on its server'
  fix: Correct the database's name in the settings of {workload}, or create {database} and grant it to the user.
  samples:
  - "java.sql.SQLSyntaxErrorException: Unknown database 'shop'"
  - "Error 1044 (42000): Access denied for user 'web'@'%' to database 'shop'"
  - 'org.postgresql.util.PSQLException: FATAL: database "shop" does not exist'
  look_alikes:
  - '2026-03-02 11:00:00.000 UTC [71] FATAL:  database "root" does not exist'
  - 'NOTICE:  database "shop" does not exist, skipping'

- name: log-database-login
  description: A database or broker refuses a container's user name or password.
  signature: true
  when:
  - log:
    - "Access denied for user '(?P<user>[^']*)'@'[^']*'"
    - 'host=(?P<host>[^\s`]+) user=\S+ .*password authentication failed for user "(?P<user>[^"]+)"'
    - 'server at "(?P<host>[^"]+)".* port (?P<port>\d+) failed: FATAL: +password authentication failed for user "(?P<user>[^"]+)"'
    - 'password authentication failed for user "(?P<user>[^"]+)"'
    - 'no pg_hba\.conf entry for host "[^"]+", user "(?P<user>[^"]+)"'
    - "Login failed for user '(?P<user>[^']*)'"
    - 'WRONGPASS invalid username-password pair|NOAUTH Authentication required|ERR invalid password'
    - "Exception authenticating MongoCredential.*userName='(?P<user>[^']+)'"
    - '(Mongo\w*Error|OperationFailure|\(AuthenticationFailed\)):? (bad auth ?: )?[Aa]uthentication failed'
    - 'ORA-01017'
    - 'ACCESS_REFUSED - Login was refused|Reason: "username or password not allowed"'
    unless: *server
  message:
  - 'the database at {host} refuses the credentials of {who}, as user {user}'
  - 'its database refuses the credentials of {who}, as user {user}'
  - 'its database refuses the credentials of {who}'
  fix: >-
    Compare the user and password that it is given with the database's. After changing a Secret, run
    kubectl rollout restart {workload} -n {namespace}.
  samples:
  - "java.sql.SQLException: Access denied for user 'shop'@'10.0.2.4' (using password: YES)"
  - "Error 1045 (28000): Access denied for user 'root'@'10.0.2.4' (using password: NO)"
  - 'pq: password authentication failed for user "shop"'
  - 'psycopg2.OperationalError: connection to server at "db" (10.96.0.7), port 5432 failed: FATAL:  password authentication failed for user "shop"'
  - 'Npgsql.PostgresException (0x80004005): 28P01: password authentication failed for user "shop"'
  - "Microsoft.Data.SqlClient.SqlException (0x80131904): Login failed for user 'sa'."
  - 'ReplyError: WRONGPASS invalid username-password pair or user is disabled.'
  - 'MongoServerError: Authentication failed.'
  - 'pymongo.errors.OperationFailure: Authentication failed., full error: {}'
  look_alikes:
  - '2026-03-02 11:00:00.000 UTC [71] FATAL:  password authentication failed for user "guest"'
  - "2026-03-02T11:00:00.000000Z 9 [Note] [MY-010926] [Server] Access denied for user 'x'@'10.0.2.4' (using password: YES)"
  - 'WARN authentication failed for customer 17: wrong password'

- name: log-database-full
  description: A database has no connection left for a container.
  signature: true
  when:
  - log:
    - '(1040\b.{0,20}|SQL\w*Exception: .*|ER_CON_COUNT_ERROR: |Error: )Too many connections'
    - "User '?(?P<user>[^'\\s]+)'? (has exceeded the 'max_user_connections' resource|already has more than 'max_user_connections')"
    - 'server at "(?P<host>[^"]+)".* port (?P<port>\d+) failed: FATAL: +(sorry, too many clients|remaining connection slots)'
    - 'sorry, too many clients already|remaining connection slots are reserved'
    - 'too many connections for (role "(?P<user>[^"]+)"|database)'
    - 'no more connections allowed \(max_client_conn\)'
    - 'max number of clients reached'
    - 'refused because (there are )?too many open connections'
    - 'ORA-(00020|12516|12519)'
  message:
  - '{who} finds the database at {host} at its limit of connections'
  - '{who} finds its database at its limit of connections'
  fix: Raise the database's limit of connections, or make its clients' pools smaller.
  samples:
  - 'Error 1040: Too many connections'
  - 'java.sql.SQLNonTransientConnectionException: Data source rejected establishment of connection,  message from server: "Too many connections"'
  - "pymysql.err.OperationalError: (1040, 'Too many connections')"
  - 'org.postgresql.util.PSQLException: FATAL: sorry, too many clients already'
  - 'pq: remaining connection slots are reserved for non-replication superuser connections'
  - 'redis.exceptions.ConnectionError: max number of clients reached'
  look_alikes:
  - 'INFO max_connections = 100'
  - 'WARN Too many connections from 10.0.0.9, slowing it down'

- name: log-database-read-only
  description: A container writes to a database that is read-only, such as a replica.
  signature: true
  when:
  - log:
    - 'server is running with the --(super-)?read-only option'
    - 'cannot execute [A-Z ]+ in a read-only transaction'
    - "can't write against a read only (replica|slave)"
    - 'NotWritablePrimary|Mongo\w*Error: not (primary|master)\b'
    - 'because the database is read-only|attempt to write a readonly database'
    - 'index has read-only-allow-delete block'
    - 'MISCONF (Redis is configured to save RDB snapshots|Errors writing to the AOF file)'
  message: '{who} cannot write, because its database is read-only'
  fix: >-
    Point it at the primary. If that is what it calls, see why the database was made read-only, as by a failover or
    a full disk.
  samples:
  - 'java.sql.SQLException: The MySQL server is running with the --read-only option so it cannot execute this statement'
  - 'pq: cannot execute INSERT in a read-only transaction'
  - "ReplyError: READONLY You can't write against a read only replica."
  - 'MongoServerError: not primary'
  - 'ReplyError: MISCONF Errors writing to the AOF file: Permission denied'
  look_alikes:
  - 'LOG:  database system is ready to accept read-only connections'
  - 'INFO opened a read-only transaction'

- name: log-name-not-resolved
  description: A container cannot look up the name of a host.
  signature: true
  when:
  - log:
    - 'lookup (?P<host>[\w.-]*\w)\.?( on \S+)?: (no such host|server misbehaving)'
    - 'lookup (?P<host>[\w.-]*\w)\.?( on \S+: (read|dial|write) (udp|tcp) .*|: i/o timeout)'
    - 'UnknownHostException: (Failed to resolve .|failed to resolve .)?(?P<host>[\w.-]*\w)'
    - 'getaddrinfo (ENOTFOUND|EAI_AGAIN) (?P<host>[\w.-]*\w)'
    - 'host not found in (upstream )?"(?P<host>[\w.-]+)(:(?P<port>\d+))?"'
    - 'could not translate host name "(?P<host>[^"]+)"'
    - "Unknown (MySQL )?server host '(?P<host>[^']+)'"
    - 'Could not resolve host: (?P<host>[\w.-]*\w)'
    - "(wget|nc|ping): bad address '(?P<host>[\\w.-]+)(:(?P<port>\\d+))?'"
    - 'getaddrinfo for (?P<host>[\w.-]+) failed'
    - 'DNS resolution failed for (?P<host>[\w.-]*\w)(:(?P<port>\d+))?'
    - "host='(?P<host>[^']+)', port=(?P<port>\\d+).*(Name or service not known|Name does not resolve|Temporary failure in name resolution)"
    - '(connecting to |[ ''])(?P<host>[a-z][\w.-]*):(?P<port>\d+)[.:] (\[Errno -\d\] )?(Name or service not known|Name does not resolve|Temporary failure in name resolution)'
    - '(Name or service not known|No such host is known\.?) \((?P<host>[\w.-]+):(?P<port>\d+)\)'
    - 'Name or service not known|Name does not resolve|Temporary failure in name resolution|No address associated with hostname'
    # Programs work on without their traces and metrics.
    unless: &telemetry '(?i)\b(otel(col)?\b|otlp|opentelemetry|jaeger|zipkin|statsd|datadog|sentry\b|profiler)|(traces?|spans?|metrics) export|export(ing)? (traces?|spans?|metrics)|upload metrics|metadata\.google\.internal|:431[78]\b'
  message:
  - '{who} cannot resolve the host name {host}'
  - '{who} cannot resolve a host name'
  fix:
  - Correct the name {host} in its settings, or create what it names. If no name resolves, check cluster DNS.
  - Check the host names in its settings. If no name resolves, check cluster DNS.
  samples:
  - 'dial tcp: lookup db on 10.96.0.10:53: no such host'
  - 'dial tcp: lookup db on 10.96.0.10:53: read udp 10.0.0.4:4711->10.96.0.10:53: read: connection refused'
  - 'java.net.UnknownHostException: db.shop.svc: Name or service not known'
  - 'socket.gaierror: [Errno -2] Name does not resolve'
  - 'redis.exceptions.ConnectionError: Error -2 connecting to cache:6379. Name or service not known.'
  - 'Error: getaddrinfo ENOTFOUND db'
  - 'System.Net.Http.HttpRequestException: Name or service not known (api:80)'
  - 'nginx: [emerg] host not found in upstream "api:8080" in /etc/nginx/conf.d/default.conf:2'
  - 'psql: error: could not translate host name "db" to address: Try again'
  - "ERROR 2005 (HY000): Unknown MySQL server host 'db' (-2)"
  - "wget: bad address 'api:8080'"
  look_alikes:
  - '[INFO] 10.0.0.4:4711 - 1 "A IN db.svc.cluster.local. udp 40 false 512" NXDOMAIN'
  - 'traces export: dial tcp: lookup otel-collector on 10.96.0.10:53: no such host'

- name: log-connection-refused
  description: Nothing accepts a container's connection at an address that it calls.
  signature: true
  when:
  - log:
    - '(dial tcp[46]? )?\[?(?P<host>[\w.-]+|[\da-f]*:[\da-f:]+)\]?:(?P<port>\d+): (connect: |getsockopt: )?connection refused'
    - 'ECONNREFUSED (?P<host>[\w.:-]+):(?P<port>\d+)'
    - 'Connection refused: (?P<host>[\w.-]+)/[\d.]+:(?P<port>\d+)'
    - 'Connect(ion)? to (https?://)?(?P<host>[\w.-]+):(?P<port>\d+) (refused|.*failed: Connection refused)'
    - "host='(?P<host>[^']+)', port=(?P<port>\\d+).*Connection refused"
    - 'server at "(?P<host>[^"]+)".* port (?P<port>\d+) failed: Connection refused'
    - "Can't connect to (MySQL )?server on '(?P<host>[\\w.-]+)(:(?P<port>\\d+))?' \\((111|\\[Errno 111\\])"
    - '(?P<host>[\w.-]+):(?P<port>\d+)[.:] (\[Errno 111\] )?Connection refused'
    - 'Connection refused \(?(?P<host>[\w.-]+):(?P<port>\d+)'
    - '\(111: Connection refused\) while connecting to upstream.* upstream: "\w+://(?P<host>[\w.-]+):(?P<port>\d+)'
    - 'Failed to connect to (?P<host>[\w.-]+) port (?P<port>\d+).*(Connection refused|Could ?n.t connect to server)'
    - '(?i)connection refused|ECONNREFUSED'
    unless: *telemetry
  message:
  - '{who} cannot connect to {host}:{port}, where nothing listens'
  - '{who} cannot connect to {host}, where nothing listens'
  - '{who} cannot connect to a server that it calls'
  fix:
  - See that the server at {host} is up and listens on port {port}, or correct that address in the settings of {workload}.
  - See that the servers in the settings of {workload} are up, and that their hosts and ports are right.
  samples:
  - 'dial tcp 10.96.0.7:5432: connect: connection refused'
  - 'dial tcp [::1]:6379: connect: connection refused'
  - 'java.net.ConnectException: Connection refused (Connection refused)'
  - 'org.postgresql.util.PSQLException: Connection to db:5432 refused. Check that the hostname and port are correct'
  - 'redis.exceptions.ConnectionError: Error 111 connecting to cache:6379. Connection refused.'
  - 'dial tcp hotel-db:27017: connect: connection refused'
  - "java.net.ConnectException: Connection refused\n\tat io.opentelemetry.Agent.call(Agent.java:1)"
  - 'MongoNetworkError: connect ECONNREFUSED 10.96.0.7:27017'
  - 'System.Net.Http.HttpRequestException: Connection refused (api:80)'
  - "ERROR 2003 (HY000): Can't connect to MySQL server on 'db:3306' (111)"
  - '[error] 7#7: *1 connect() failed (111: Connection refused) while connecting to upstream, client: 10.0.0.1, upstream: "http://10.96.0.7:8080/"'
  look_alikes:
  - 'read tcp 10.0.0.4:4711->10.96.0.7:5432: read: connection reset by peer'
  - 'failed to export spans: dial tcp 10.96.0.9:4317: connect: connection refused'

- name: log-port-in-use
  description: A container cannot listen on its port, because something else does.
  signature: true
  when:
  - log:
    - '(?i):(?P<port>\d+)''?: (bind: )?address (already )?in use'
    - 'Port (?P<port>\d+) (was|is) already in use'
    - 'EADDRINUSE:? (address already in use )?\S*:(?P<port>\d+)'
    - '(?i):(?P<port>\d+) failed \(98: Address (already )?in use'
    - '(?i)address \(''[^'']*'', (?P<port>\d+).*address (already )?in use'
    - '(?i)address (already )?in use.*(port |:)(?P<port>\d{2,5})\b'
    - 'Connection in use: \(''[^'']*'', (?P<port>\d+)'
    - '(?i)address (already )?in use|EADDRINUSE'
    unless: '(?i)mail address'
    followed_by: '(?i)\bbind|listen|socket|already running|connect to \(|failed to start'
  message:
  - '{who} cannot listen on port {port}, which is already in use'
  - '{who} cannot listen on its port, which is already in use'
  fix: >-
    Give it another port, or stop what holds this one. The containers of a pod share their ports, and with
    hostNetwork, those of the node.
  samples:
  - 'listen tcp :8080: bind: address already in use'
  - 'Web server failed to start. Port 8080 was already in use.'
  - 'java.net.BindException: Address in use'
  - 'OSError: [Errno 98] Address already in use'
  - 'Error: listen EADDRINUSE: address already in use :::3000'
  - 'System.IO.IOException: Failed to bind to address http://[::]:80: address already in use.'
  - 'nginx: [emerg] bind() to 0.0.0.0:80 failed (98: Address in use)'
  - 'LOG:  could not bind IPv4 address "0.0.0.0": Address already in use'
  - '1:M 02 Mar 2026 11:00:00.000 # Warning: Could not create server TCP listening socket *:6379: bind: Address already in use'
  look_alikes:
  - 'ERROR sign-up failed: email address already in use'
  - 'INFO listening on :8080'

- name: log-certificate-expired
  description: A container meets a certificate that has expired, or is not yet valid.
  signature: true
  when:
  - log:
    - 'certificate has expired|certificate is not yet valid'
    - 'CERT_HAS_EXPIRED|CERT_NOT_YET_VALID'
    - 'Certificate(Expired|NotYetValid)Exception'
    - 'errors in the certificate chain: .*NotTimeValid'
  message: '{who} meets a certificate that is out of date'
  fix: Renew the certificate. If its dates are right, check the clock of the node.
  samples:
  - 'tls: failed to verify certificate: x509: certificate has expired or is not yet valid: current time 2026-03-02T11:00:00Z is after 2026-03-01T00:00:00Z'
  - 'java.security.cert.CertificateExpiredException: NotAfter: Sun Mar 01 00:00:00 UTC 2026'
  - 'ssl.SSLCertVerificationError: [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: certificate has expired (_ssl.c:1000)'
  - 'The remote certificate is invalid because of errors in the certificate chain: NotTimeValid'
  look_alikes:
  - 'INFO certificate will expire in 30 days'

- name: log-certificate-wrong-host
  description: A container calls a server whose certificate is for another name.
  signature: true
  when:
  - log:
    - 'x509: certificate is valid for .*, not (?P<host>[\w.:-]*\w)'
    - 'x509: (cannot validate certificate for|certificate is not valid for any names, but wanted to match) (?P<host>[\w.:-]*\w)'
    - 'No subject alternative (DNS name|names) matching (IP address )?(?P<host>[\w.:-]*\w)'
    - "mismatch, certificate is not valid for '(?P<host>[^']+)'"
    - "does not match certificate's altnames: (Host|IP): (?P<host>[\\w.:-]*\\w)"
    - 'RemoteCertificateNameMismatch|x509: certificate relies on legacy Common Name'
  message:
  - '{who} calls {host}, whose certificate is for another name'
  - '{who} calls a server whose certificate is for another name'
  fix: Call the server by a name that its certificate has, or issue one with this name.
  samples:
  - 'x509: certificate is valid for api.shop.svc, not api'
  - 'javax.net.ssl.SSLHandshakeException: No subject alternative DNS name matching api found.'
  - "Error [ERR_TLS_CERT_ALTNAME_INVALID]: Hostname/IP does not match certificate's altnames: Host: api. is not in the cert's altnames"
  look_alikes:
  - 'INFO certificate is valid for 90 days'

- name: log-certificate-untrusted
  description: A container does not trust the authority that signed a certificate.
  signature: true
  when:
  - log:
    - 'https://(?P<host>[\w.-]+)(:(?P<port>\d+))?\S* .*certificate signed by unknown authority'
    - 'certificate signed by unknown authority'
    - 'unable to find valid certification path'
    - 'unable to get local issuer certificate|unable to verify the first certificate'
    - '(Error|failed|problem): self.signed certificate'
    - 'errors in the certificate chain: (UntrustedRoot|PartialChain)'
  message:
  - '{who} does not trust the certificate of {host}'
  - '{who} does not trust the signer of a certificate'
  fix: Give it the certificate of the authority that signed this one. If that was replaced, renew its CA bundle.
  samples:
  - 'Get "https://vault:8200/v1/sys": tls: failed to verify certificate: x509: certificate signed by unknown authority'
  - 'javax.net.ssl.SSLHandshakeException: PKIX path building failed: unable to find valid certification path to requested target'
  - 'ssl.SSLCertVerificationError: [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: self-signed certificate in certificate chain'
  - 'Error: unable to verify the first certificate'
  - 'The remote certificate is invalid because of errors in the certificate chain: UntrustedRoot'
  look_alikes:
  - 'I0302 11:00:00.000000       1 serving.go:380] Generated self-signed certificate in-memory'

- name: log-etcd-full
  description: etcd has reached its quota, and refuses writes.
  signature: true
  when:
  - log: ['mvcc: database space exceeded', 'alarm:NOSPACE']
  message: '{who} cannot write to etcd, whose database has reached its quota'
  fix: Compact and defragment etcd, or raise its --quota-backend-bytes. Then run etcdctl alarm disarm.
  samples:
  - 'rpc error: code = ResourceExhausted desc = etcdserver: mvcc: database space exceeded'
  look_alikes:
  - '{"level":"info","msg":"enabled backend quota with default value","quota-size":"2.1 GB"}'

- name: log-disk-full
  description: A container cannot write, because a disk is full.
  signature: true
  when:
  - log:
    - '(?i)[ "''](?P<path>/[^\s:"'']+)["'']?(:| failed \(28:| \() ?(no space left on device|disk quota exceeded)'
    - '(?i)no space left on device.{0,12}[ "''](?P<path>/[^\s:"'']+)'
    - '(?i)no space left on device|disk quota exceeded'
    - 'Disk is full writing|database or disk is full|disk usage exceeded flood-stage watermark'
    # The kernel gives the same error for a lack of watches, and of cgroups.
    unless: '(?i)inotify|watcher|\bwatch\b|/sys/fs/cgroup'
    followed_by: &stopping '(?i)terminated|abort|shut|panic|could not write|unable to (write|start)|failed to (write|start|initiali)'
  message:
  - '{who} cannot write to {path}, because its disk is full'
  - '{who} cannot write, because its disk is full'
  fix: Free space there, or make the volume larger.
  samples:
  - 'write /data/wal/000001: no space left on device'
  - 'java.io.IOException: No space left on device'
  - "OSError: [Errno 28] No space left on device: '/data/out'"
  - 'Error: ENOSPC: no space left on device, write'
  - 'PANIC:  could not write to file "pg_wal/xlogtemp.30": No space left on device'
  - "[ERROR] [MY-000035] [Server] Disk is full writing './binlog.000004' (OS errno 28 - No space left on device)."
  look_alikes:
  - 'inotify_add_watch /var/log: no space left on device'
  - 'INFO 12 GiB of space left on device sda'

- name: log-disk-failing
  description: A disk or its filesystem gives errors.
  signature: true
  when:
  - log:
    - '(I/O|critical medium|critical target) error,? (on )?dev(ice)? (?P<device>[\w-]+)'
    # After a final error the kernel says no more, though the filesystem stays dead.
    - 'EXT4-fs \((?P<device>[\w-]+)\): (?P<final>Remounting filesystem read-only)'
    - 'XFS \((?P<device>[\w-]+)\): .*(?P<final>Shutting down filesystem|has been shut down)'
    - 'EXT4-fs warning \(device (?P<device>[\w-]+)\).*(error -5 |I/O error)'
    - '(EXT4-fs|BTRFS) error \(device (?P<device>[\w-]+)'
    - 'XFS \((?P<device>[\w-]+)\): .*(I/O [Ee]rror|Corruption)'
    - 'Aborting journal on device (?P<device>[\w-]+)'
    - '(?i)[ "''](?P<path>/[^\s:"'']+)["'']?: (input/output error|structure needs cleaning|stale (nfs )?file handle)'
    - '(?i)input/output error|structure needs cleaning|stale (nfs )?file handle'
    - 'EIO: i/o error|\[Errno 5\] I/O error|IOException: I/O error$'
    # Floppy and CD drives are probed though they are empty, and a closed terminal gives the same error.
    unless: 'dev(ice)? (fd|sr)\d|/dev/(pts|ptmx|tty|stdout|stderr)'
    followed_by: *stopping
  message:
  - '{who} finds that the disk {device} is failing'
  - '{who} finds that the disk under {path} is failing'
  - '{who} finds that its disk is failing'
  fix:
  - Read the kernel's log on node {node}, and check the storage behind the volume. Once that is well, delete pod {pod}, so that the volume is mounted anew.
  - Read the kernel's log on its node, and check the storage behind the volume.
  samples:
  - 'blk_update_request: I/O error, dev sdb, sector 2048 op 0x1:(WRITE)'
  - 'EXT4-fs error (device sdb): ext4_journal_check_start:83: comm etcd: Detected aborted journal'
  - 'EXT4-fs warning (device sdb): dx_probe:823: inode #2: lblock 0: comm etcd: error -5 reading directory block'
  - 'XFS (dm-3): Log I/O Error Detected. Shutting down filesystem'
  - 'open /data/db: input/output error'
  - 'PANIC:  could not fdatasync file "000000010000000000000001": Input/output error'
  - "Error: EIO: i/o error, open '/data/x'"
  look_alikes:
  - 'blk_update_request: I/O error, dev fd0, sector 0'
  - 'I/O error on GET request for "http://api/": Read timed out'
  - 'EXT4-fs (sdb): mounted filesystem with ordered data mode'

- name: log-read-only-filesystem
  description: A container writes to a filesystem that is mounted read-only.
  signature: true
  when:
  - log:
    - '(?i)[ "''‘(](?P<path>/[^\s:"''’]+)["''’]?(:| failed \(30:| \() ?read-only file system'
    - '(?i)read-only file system.{0,12}[ "''](?P<path>/[^\s:"'']+)'
    - '(?i)read-only file system'
    unless: 'file system\?'
    followed_by: *stopping
  message:
  - '{who} cannot write to {path}, which is on a read-only filesystem'
  - '{who} cannot write to a read-only filesystem'
  fix: Mount a volume that it may write to there, such as an emptyDir.
  samples:
  - 'open /etc/app/state: read-only file system'
  - 'nginx: [emerg] mkdir() "/var/cache/nginx/client_temp" failed (30: Read-only file system)'
  - "OSError: [Errno 30] Read-only file system: '/app/cache'"
  - "Error: EROFS: read-only file system, mkdir '/app/.next'"
  - 'java.io.FileNotFoundException: /app/app.log (Read-only file system)'
  look_alikes:
  - '10-listen-on-ipv6-by-default.sh: info: can not modify /etc/nginx/conf.d/default.conf (read-only file system?)'

- name: log-permission-denied
  description: A container's user may not use a file or a port.
  signature: true
  when:
  - log:
    - '(?i):(?P<port>\d+)(: bind:| failed \(13:) permission denied'
    - 'listen EACCES:? (permission denied )?\S*:(?P<port>\d+)'
    - '(?i)(^|[ "''‘(])(?P<path>\.?/[^\s:"''’]*)["''’]?(:| failed \(13?:| \() ?(permission denied|operation not permitted)'
    - '(\[Errno 13\] Permission denied|EACCES: permission denied|EPERM: operation not permitted).{0,12}[ "''](?P<path>[^\s:"'']+)'
    - 'java\.nio\.file\.AccessDeniedException: (?P<path>\S+)'
    - "Access to the path '(?P<path>[^']+)' is denied"
    - 'data directory "(?P<path>[^"]+)" has (wrong ownership|invalid permissions)'
    - '(?i)(errno:? 13|errcode: 13|os error 13).{0,5}permission denied|Permission denied \(os error 13\)'
    - '(file|directory|dir|open|chown|chmod|mkdir)\b.*: (Permission denied|Operation not permitted)$'
    followed_by: *stopping
  message:
  - '{who} lacks the permission to listen on port {port}'
  - '{who} lacks the permission to use {path}'
  - '{who} lacks the permission to use a file'
  fix:
  - Listen on a port above 1023, or set the sysctl net.ipv4.ip_unprivileged_port_start to {port} in the pod's securityContext.
  - Set fsGroup or runAsUser in the pod's securityContext to the file's owner, or give the file to the container's user.
  samples:
  - 'listen tcp :80: bind: permission denied'
  - 'open /data/db.lock: permission denied'
  - "mkdir: cannot create directory '/bitnami/data': Permission denied"
  - "chown: changing ownership of '/var/lib/mysql/': Operation not permitted"
  - 'nginx: [emerg] mkdir() "/var/cache/nginx/client_temp" failed (13: Permission denied)'
  - 'java.nio.file.AccessDeniedException: /usr/share/elasticsearch/data/nodes'
  - "PermissionError: [Errno 13] Permission denied: '/app/log'"
  - "Error: EACCES: permission denied, open '/app/x'"
  - "System.UnauthorizedAccessException: Access to the path '/app/keys' is denied."
  - 'FATAL:  data directory "/var/lib/postgresql/data" has wrong ownership'
  look_alikes:
  - 'ERROR:  permission denied for table orders'
  - 'rpc error: code = PermissionDenied desc = permission denied'
  - 'git@example.com: Permission denied (publickey).'

- name: log-too-many-open-files
  description: A container has run out of file descriptors, or its node out of inotify watches.
  signature: true
  when:
  - log:
    - '(?i)too many open files'
    - '(?i)(inotify|watch).*no space left on device'
    - 'System limit for number of file watchers reached|limit \(\d+\) on the number of inotify'
  message: '{who} has run out of open files or inotify watches'
  fix: >-
    If it was starting to watch files, raise fs.inotify.max_user_instances and max_user_watches on the node.
    Otherwise look for connections or files that it does not close.
  samples:
  - 'failed to create fsnotify watcher: too many open files'
  - 'java.net.SocketException: Too many open files'
  - 'Error: ENOSPC: System limit for number of file watchers reached, watch /app'
  look_alikes:
  - '1:M 02 Mar 2026 11:00:00.000 * Increased maximum number of open files to 10032'

- name: log-heap-full
  description: A program has used up the heap that its runtime allows it.
  signature: true
  when:
  - log:
    - 'OutOfMemoryError: (Java heap space|GC overhead limit exceeded)'
    - 'JavaScript heap out of memory'
    followed_by: *stopping
  message: '{who} is out of memory, at the limit of its own heap'
  fix: >-
    Raise the heap (-Xmx or -XX:MaxRAMPercentage for Java, --max-old-space-size for Node.js) and the container's memory
    limit with it, or find what needs the memory.
  samples:
  - 'Exception in thread "main" java.lang.OutOfMemoryError: Java heap space'
  - 'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory'
  look_alikes:
  - 'exec java -XX:+ExitOnOutOfMemoryError -jar app.jar'

- name: log-etcd-slow
  description: etcd answers too slowly, most often for want of a fast disk.
  signature: true
  when:
  - log:
    - 'slow fdatasync|sync duration of \S+ expected less than'
    - 'failed to send out heartbeat on time'
    - 'apply request took too long|took too long \(\S+\) to execute'
    - 'waiting for ReadIndex response took too long'
    - 'etcdserver: request timed out'
    followed_by: '(?i)leader ?election|renew lease|deadline exceeded|timed out'
  message: '{who} finds etcd too slow'
  fix: Check the latency of etcd's disks, whose fdatasync should take under 10 ms, and the load on its nodes.
  samples:
  - '{"level":"warn","ts":"2026-03-02T11:00:00.000Z","msg":"slow fdatasync","took":"1.8s","expected-duration":"1s"}'
  - '{"level":"warn","ts":"2026-03-02T11:00:00.000Z","msg":"apply request took too long","took":"2.1s"}'
  - 'E0302 11:00:00.000000       1 leaderelection.go:369] Failed to update lock: etcdserver: request timed out'
  look_alikes:
  - '{"level":"info","ts":"2026-03-02T11:00:00.000Z","msg":"finished scheduled compaction","took":"21ms"}'

- name: log-leader-election-lost
  description: A controller exits because it could not renew its leader lease in time.
  signature: true
  when:
  - log:
    - '(?i)leader ?election lost|lost leader(ship| lease| election)'
    - 'failed to renew lease (?P<lease>[\w./-]+)'
    followed_by: '(?i)leader|lease|lock|context canceled|stop sequence|problem running manager'
  message: '{who} loses its leader election, as it cannot renew its lease at the API server in time'
  fix: >-
    See whether the API server and etcd are slow, and whether its CPU limit throttles it. A longer renew deadline
    makes it more patient.
  samples:
  - 'F0302 11:00:00.000000       1 controllermanager.go:293] leaderelection lost'
  - '2026-03-02T11:00:00Z	ERROR	setup	problem running manager	{"error": "leader election lost"}'
  - 'I0302 11:00:00.000000       1 leaderelection.go:285] failed to renew lease shop/op: timed out waiting for the condition'
  look_alikes:
  - 'I0302 11:00:00.000000       1 leaderelection.go:260] successfully acquired lease shop/op'

- name: log-clock-jump
  description: A clock has jumped, or differs from those of other machines.
  signature: true
  when:
  - log:
    - '(?i)clock (moved|went|jumped|is moving|has gone|set) back'
    - '(?i)time (jumped|went|moved|has gone) backwards'
    - 'prober found high clock drift|clock difference against peer \S+ is too high'
    - '(?i)clock skew (too great|detected)|clock synchronization error'
    - 'System clock wrong by|System clock was stepped by|(Forward|Backward) time jump detected'
    - 'RequestTimeTooSkewed|[Tt]oken used before issued|service account token is not valid yet'
    unless: 'make(\[\d+\])?: '
  message: '{who} finds that the clock has jumped, or is out of step'
  fix:
  - Check time synchronization on node {node}, with chronyc tracking or timedatectl.
  - Check time synchronization on its node, with chronyc tracking or timedatectl.
  samples:
  - 'java.lang.RuntimeException: Clock moved backwards. Refusing to generate id for 4000 milliseconds'
  - '{"level":"warn","msg":"prober found high clock drift","clock-drift":"12.1s"}'
  - 'chronyd[812]: System clock wrong by -3600.2 seconds'
  - 'systemd-journald[401]: Time jumped backwards, rotating.'
  look_alikes:
  - 'clocksource: Switched to clocksource kvm-clock'
  - 'make: warning:  Clock skew detected.  Your build may be incomplete.'
