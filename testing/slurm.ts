/**
 * A real one-node Slurm, in a network namespace that has only loopback, with its own config and munge socket. Its
 * compute node has a /tmp of its own, and two GPUs that are only names. ssh reaches it through an sshd in inetd mode.
 */
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { AS_USER, FarMachine, SERVER_ENVIRONMENT, SERVERS, SSHD, until } from './ssh';

const VARIABLES = { ...SERVER_ENVIRONMENT, SLURM_CONF: '/mnt/slurm/slurm.conf' };
/** As on most clusters, the tools come from a module. */
export const CLUSTER_SETUP = 'module load slurm';

const CONFIG = `ClusterName=test
SlurmctldHost=head(127.0.0.1)
SlurmUser=ada
SlurmdUser=ada
AuthInfo=socket=/mnt/slurm/munge.socket
PluginDir=${SERVER_ENVIRONMENT.LD_LIBRARY_PATH.split(':')[1]}
PlugStackConfig=/mnt/slurm/plugstack.conf
StateSaveLocation=/mnt/slurm/state
SlurmdSpoolDir=/mnt/slurm/spool
SlurmctldPidFile=/mnt/slurm/slurmctld.pid
SlurmdPidFile=/mnt/slurm/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,sched_min_interval=0,batch_sched_delay=0
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=node1 NodeAddr=127.0.0.1 CPUs=4 Gres=gpu:toy:2
PartitionName=short Nodes=node1 Default=YES
PartitionName=closed Nodes=node1 State=DOWN
`;

export class Cluster extends FarMachine {
  /** Serves the host `cluster`. */
  override async start(): Promise<this> {
    const exported = Object.entries(VARIABLES).map(([name, value]) => `${name}=${value}`);
    this.write({
      'slurm/slurm.conf': CONFIG,
      'slurm/gres.conf': 'Name=gpu Type=toy File=/dev/null\nName=gpu Type=toy File=/dev/zero\n',
      'slurm/munge.key': randomBytes(32).toString('hex'),
      'home/.profile': `module() { export PATH=$PATH:${SERVERS}/usr/bin ${exported.join(' ')}; }\n`,
      hosts: '127.0.0.1 localhost head node1\n',
    });
    fs.chmodSync(this.path('slurm/munge.key'), 0o600);
    const munge = ['key', 'pid', 'seed'].map((name) => `--${name}-file=/mnt/slurm/munge.${name}`).join(' ');
    const daemons = `${SERVERS}/usr/sbin`;
    // Slurm resolves no name on a machine whose only address is 127.0.0.1.
    this.isolate(
      ['--net', '--uts', '--pid', '--fork', '--kill-child', '--mount-proc'],
      `ip link set lo up
      ip address add 127.0.0.2/8 dev lo
      hostname head
      mount --bind /mnt/hosts /etc/hosts
      export ${exported.join(' ')}
      mkdir /mnt/slurm/state /mnt/slurm/spool
      ${AS_USER} ${daemons}/munged --foreground --force --socket=/mnt/slurm/munge.socket ${munge} &
      until [ -S /mnt/slurm/munge.socket ]; do sleep 0.05; done
      ${AS_USER} ${daemons}/slurmctld -D &
      unshare --mount sh -c 'mount -t tmpfs none /tmp && exec ${AS_USER} ${daemons}/slurmd -D -N node1 -d ${daemons}/slurmstepd' &
      wait`,
    );
    const describe = () => `Slurm did not start.\n${this.log}`;
    await until(() => this.log.includes('slurmd started'), describe);
    await until(() => this.run('sinfo', '--noheader', '--format=%T').includes('idle'), describe);
    this.writeSshConfig(`Host cluster\n ProxyCommand ${this.inside().join(' ')} ${SSHD} -i`);
    this.configure({ cluster: { setup: CLUSTER_SETUP } });
    return this;
  }

  /** What one of Slurm's commands prints. */
  run(name: string, ...args: string[]): string {
    const [program = '', ...entering] = this.inside();
    return spawnSync(program, [...entering, path.join(SERVERS, 'usr/bin', name), ...args], {
      encoding: 'utf8',
    }).stdout.trim();
  }

  override stop(): Promise<void> {
    // The first process of a pid namespace ignores anything less, and takes all the others with it.
    return super.stop('SIGKILL');
  }

  private inside(): string[] {
    const id = this.child?.pid;
    const first = fs.readFileSync(`/proc/${id}/task/${id}/children`, 'utf8').trim();
    const variables = Object.entries(VARIABLES).map(([name, value]) => `${name}=${value}`);
    return [
      'nsenter',
      `--target=${first}`,
      '--all',
      '--preserve-credentials',
      ...AS_USER.split(' '),
      'env',
      ...variables,
    ];
  }
}
