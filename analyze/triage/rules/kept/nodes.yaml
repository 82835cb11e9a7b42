# Errors that only a node's own logs have. They are no rules of their own: node-log reports them.
rules:
- name: out-of-memory
  when:
  - log: 'Out of memory: Kill(ed)? process \d+ \((?P<victim>[^)]+)\)'
  message: '{who} runs out of memory, and its kernel kills {victim}'
  fix: Give its pods memory limits and true requests, or reserve more for the system. See kubectl describe node {node}.
  samples:
  - 'Out of memory: Killed process 4242 (java) total-vm:8123456kB, anon-rss:4123456kB'
  look_alikes:
  - 'Memory cgroup out of memory: Killed process 4242 (java) total-vm:8123456kB'

- name: conntrack-full
  when:
  - log: 'nf_conntrack: (nf_conntrack: )?table full'
  message: '{who} drops packets, because its table of connections is full'
  fix: Raise net.netfilter.nf_conntrack_max, or kube-proxy's conntrack.maxPerCore, or find the pod that opens so many.
  samples:
  - 'nf_conntrack: nf_conntrack: table full, dropping packet'
  look_alikes:
  - 'nf_conntrack: default automatic helper assignment has been turned off for security reasons'

- name: neighbours-full
  when:
  - log: 'neighbou?r table overflow'
  message: '{who} drops packets, because its ARP table is full'
  fix: Raise net.ipv4.neigh.default.gc_thresh2 and gc_thresh3 on node {node}.
  samples:
  - 'neighbour: arp_cache: neighbor table overflow!'
  look_alikes:
  - 'IPv6: ADDRCONF(NETDEV_CHANGE): eth0: link becomes ready'

- name: nfs-silent
  when:
  - log: 'nfs: server (?P<server>\S+) not responding'
  message: '{who} gets no answer from the NFS server {server}'
  fix: Check that {server} is up, and that node {node} reaches its port 2049.
  samples:
  - 'nfs: server 10.0.0.9 not responding, still trying'
  look_alikes:
  - 'nfs: server 10.0.0.9 OK'

- name: task-hung
  when:
  - log: 'INFO: task (?P<task>\S+):\d+ blocked for more than'
  message: '{who} has processes that hang in the kernel, such as {task}'
  fix: The call trace after that line shows what they wait for, most often a disk or a network filesystem.
  samples:
  - 'INFO: task jbd2/sda1-8:312 blocked for more than 120 seconds.'
  look_alikes:
  - '"echo 0 > /proc/sys/kernel/hung_task_timeout_secs" disables this message.'

- name: cpu-stuck
  when:
  - log: ['soft lockup - CPU#\d+ stuck', 'rcu_\w+ (self-)?detected stalls? on CPU']
  message: '{who} has CPUs that stall'
  fix: On a virtual machine, see whether its host is overloaded. Otherwise the call trace after that line shows where.
  samples:
  - 'watchdog: BUG: soft lockup - CPU#3 stuck for 23s! [kworker/3:1:123]'
  look_alikes:
  - 'NMI watchdog: Enabled. Permanently consumes one hw-PMU counter.'

- name: hardware-error
  when:
  - log: ['mce: \[Hardware Error\]', 'EDAC \S+ \d+ UE ']
  message: '{who} reports hardware errors'
  fix: Have the machine checked, after kubectl drain {node} --ignore-daemonsets.
  samples:
  - 'mce: [Hardware Error]: Machine check events logged'
  look_alikes:
  - 'mce: CPU0: Thermal monitoring enabled (TM1)'
