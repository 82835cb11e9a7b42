# n1 had a burst as a volume was detached, n2 has booted since, n3 has mounted the disk anew, and n4's
# errors are days old. n5 has the slow requests that any etcd has.
# file n1/kernel.log Mar 01 11:58:00 n1 kernel: blk_update_request: I/O error, dev sdb, sector 8
# file n1/kernel.log Mar 01 11:58:00 n1 kernel: blk_update_request: I/O error, dev sdb, sector 8
# file n1/kernel.log Mar 01 11:58:01 n1 kernel: blk_update_request: I/O error, dev sdb, sector 8
# file n2/kernel.log Mar 01 11:10:00 n1 kernel: EXT4-fs (sdb1): Remounting filesystem read-only
# file n2/kernel.log Mar 01 11:20:00 n1 kernel: Linux version 6.8.0
# file n3/kernel.log Mar 01 11:10:00 n1 kernel: EXT4-fs (sdb1): Remounting filesystem read-only
# file n3/kernel.log Mar 01 11:20:00 n1 kernel: EXT4-fs (sdb1): mounted filesystem with ordered data mode
# file n4/kernel.log Feb 20 11:40:00 n4 kernel: EXT4-fs error (device sdc): __ext4_find_entry:1532: inode #2: comm mysqld: reading directory lblock 0
# file n4/kernel.log Feb 20 11:50:00 n4 kernel: EXT4-fs error (device sdc): __ext4_find_entry:1532: inode #2: comm mysqld: reading directory lblock 0
# file n4/kernel.log Feb 20 11:59:00 n4 kernel: EXT4-fs error (device sdc): __ext4_find_entry:1532: inode #2: comm mysqld: reading directory lblock 0
# file n5/k3s.log Mar 01 11:40:00 n5 k3s[7]: apply request took too long
# file n5/k3s.log Mar 01 11:50:00 n5 k3s[7]: apply request took too long
# file n5/k3s.log Mar 01 11:59:00 n5 k3s[7]: apply request took too long
# want info node-log: disk sdb of node n1
# want info node-log: disk sdb of node n3
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n2}, status: {conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n3}, status: {conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n4}, status: {conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n5}, status: {conditions: [{type: Ready, status: 'True'}]}}
