import type { Redis } from 'ioredis';
import type { SharedRedis } from '../../../platform/redis/shared-redis.js';
import { SecretBox } from '../../../platform/secrets/secret-box.js';
import type { SecretKeys } from '../../../platform/secrets/secret-keys.js';

interface ReplicaMessage<Message> {
  readonly from: string;
  readonly to: string;
  /** Rises with each envelope of its sender, so that a copy is not acted on again. */
  readonly serial: number;
  readonly message: Message;
}

export interface ChannelListener<Message> {
  onMessage(from: string, message: Message): void;
  /** Whatever is sent from now until Redis is back is lost. */
  onInterrupted(): void;
}

/**
 * Messages from one replica to another, by publish and subscribe, which stores nothing. They are encrypted all the
 * same: they carry provider keys and users' text, and Redis has a slow log and a monitor.
 */
export class ReplicaChannel<Message> {
  private readonly box: SecretBox;
  private readonly lastSerials: Map<string, number> = new Map();
  private serial: number = 0;
  private isListening: boolean = false;

  constructor(
    private readonly redis: SharedRedis,
    keys: SecretKeys,
    private readonly listener: ChannelListener<Message>,
  ) {
    this.box = new SecretBox(keys, 'messages between replicas');
    const subscriber: Redis = redis.connect({ autoResubscribe: false });
    subscriber
      .on('ready', () => {
        subscriber.subscribe(this.addressOf(this.redis.replica)).then(
          () => (this.isListening = true),
          () => subscriber.disconnect(true),
        );
      })
      .on('message', (_address: string, sealed: string) => this.receive(sealed))
      .on('close', () => {
        this.isListening = false;
        listener.onInterrupted();
      });
  }

  /** Whether the other was listening, and could be heard in return. */
  async send(to: string, message: Message): Promise<boolean> {
    if (!this.isListening) return false;
    const envelope: ReplicaMessage<Message> = { from: this.redis.replica, to, serial: ++this.serial, message };
    const sealed: string = this.box.seal(JSON.stringify(envelope));
    return (await this.redis.client!.publish(this.addressOf(to), sealed).catch(() => 0)) > 0;
  }

  private receive(sealed: string): void {
    let envelope: ReplicaMessage<Message>;
    try {
      envelope = JSON.parse(this.box.open(sealed)) as ReplicaMessage<Message>;
    } catch {
      // Whoever sent it does not have the secret key.
      return;
    }
    const { from, to, serial, message } = envelope;
    if (to !== this.redis.replica || serial <= (this.lastSerials.get(from) ?? 0)) return;
    this.lastSerials.set(from, serial);
    this.listener.onMessage(from, message);
  }

  private addressOf(replica: string): string {
    return this.redis.key(`replica:${replica}`);
  }
}
