import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createMessageConnection, type MessageConnection } from 'vscode-jsonrpc/node';
import { yieldToTyping } from '../core/process/priority';
import { ownCommand } from './own-command';
import { Signal } from './signal';
import type { Workspace } from './workspace';

/** The process that compiles in the background. It starts when first needed, and again after it has died. */
export class Engine {
  /** For adding listeners to each new connection. */
  readonly started = new Signal<MessageConnection>();
  private running?: { connection: MessageConnection; stop(): Promise<unknown> };

  constructor(private readonly workspace: Workspace) {
    workspace.own(() => this.running?.stop());
    workspace.trustChanged.subscribe((trusted) => trusted || void this.running?.stop());
  }

  connect(): MessageConnection {
    this.workspace.requireTrust();
    this.workspace.signal.throwIfAborted();
    this.running ??= this.start();
    return this.running.connection;
  }

  private start() {
    const { program, args, environment } = ownCommand('serve');
    const child = spawn(program, args, { env: environment, stdio: ['pipe', 'pipe', 'inherit'], windowsHide: true });
    yieldToTyping(child.pid);
    const connection = createMessageConnection(child.stdout, child.stdin);
    const forget = () => {
      connection.dispose();
      if (this.running?.connection === connection) this.running = undefined;
    };
    const ended = once(child, 'close').then(forget, forget);
    this.started.emit(connection);
    connection.listen();
    return {
      connection,
      stop() {
        forget();
        child.stdin.end();
        return ended;
      },
    };
  }
}
