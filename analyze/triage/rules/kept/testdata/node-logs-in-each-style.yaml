# Errors that last, in the styles of dmesg, dmesg -T, Talos, and a journal five hours behind UTC. A
# filesystem that went read-only says so only once.
# file n1/dmesg [86000.000000] nf_conntrack: table full, dropping packet
# file n1/dmesg [86200.000000] nf_conntrack: table full, dropping packet
# file n1/dmesg [86400.000000] nf_conntrack: table full, dropping packet
# file n2/dmesg [Sun Mar  1 11:40:00 2026] nfs: server nas not responding, still trying
# file n2/dmesg [Sun Mar  1 11:50:00 2026] nfs: server nas not responding, still trying
# file n2/dmesg [Sun Mar  1 11:59:00 2026] nfs: server nas not responding, still trying
# file n3/dmesg.log kern:     err: [2026-03-01T11:40:00.123456789Z]: Out of memory: Killed process 7 (java)
# file n3/dmesg.log kern:     err: [2026-03-01T11:50:00.123456789Z]: Out of memory: Killed process 7 (java)
# file n3/dmesg.log kern:     err: [2026-03-01T11:59:00.123456789Z]: Out of memory: Killed process 7 (java)
# file n4/journal.log Mar 01 06:40:00 n1 kernel: watchdog: BUG: soft lockup - CPU#3 stuck for 23s!
# file n4/journal.log Mar 01 06:50:00 n1 kernel: watchdog: BUG: soft lockup - CPU#3 stuck for 23s!
# file n4/journal.log Mar 01 06:59:00 n1 kernel: watchdog: BUG: soft lockup - CPU#3 stuck for 23s!
# file n5/kernel.log Mar 01 08:20:00 n1 kernel: Aborting journal on device sdb1-8.
# file n5/kernel.log Mar 01 08:20:00 n1 kernel: EXT4-fs (sdb1): Remounting filesystem read-only
# want warning node-log: node n1 drops packets.*no dates
# want warning node-log: node n2 gets no answer from the NFS server nas.*last 60s ago
# want warning node-log: node n3 runs out of memory, and its kernel kills java.*last 59s ago
# want warning node-log: node n4 has CPUs that stall
# want warning node-log: disk sdb of node n5 is failing: .*read-only
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n2}, status: {conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n3}, status: {conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n4}, status: {conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n5}, status: {conditions: [{type: Ready, status: 'True'}]}}
