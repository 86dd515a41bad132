import { destroys, tool, words } from "../kit.ts";

const KAFKA_SCRIPTS = words("topics consumer-groups delete-records configs storage streams-application-reset");

export default [
  tool({
    names: KAFKA_SCRIPTS.flatMap((name) => [`kafka-${name}`, `kafka-${name}.sh`]),
    valueFlags: ["--topic", "--bootstrap-server", "--command-config", "--add-config", "--entity-type"],
    id: "kafka.delete",
    summary: "A deleted topic loses its messages, and moved offsets make consumers skip or repeat them.",
    uses: {
      "*delete-records*:": "Kafka records up to the given offsets",
      "*topics*: --delete": "the Kafka topic {}",
      "*groups*: --delete|--delete-offsets": "the offsets of the consumer group {}",
      "--reset-offsets --execute": "the offsets of the consumer group {}",
      "*application-reset*:": "the offsets and the state of the streams application",
      "*storage*: format !-g|--ignore-formatted": "the broker's place in its cluster",
      "*configs*: --alter": ({ value }) =>
        /retention\.(?:ms|bytes)=\d{1,5}\b/.test(value("--add-config")?.text ?? "")
          ? destroys("the topic's messages, by cutting their retention")
          : undefined,
    },
    examples: {
      match: ["kafka-topics.sh --bootstrap-server mq:9092 --delete --topic orders"],
      pass: ["kafka-consumer-groups --group billing --reset-offsets --to-earliest --all-topics"],
    },
  }),
  tool({
    names: words("rabbitmqctl rabbitmqadmin rabbitmq-streams nats rpk kaf kafkactl pulsar-admin celery"),
    valueFlags: ["-p", "--vhost", "-n", "--node", "-A"],
    id: "queue.delete",
    summary: "Messages that wait in a deleted or purged queue are never delivered.",
    uses: {
      "reset|force_reset": "every queue, user and message on the RabbitMQ node",
      forget_cluster_node: "the queues on the node {}",
      "delete_queue|purge_queue|delete_stream|delete_super_stream": "the messages in the queue {}",
      delete_vhost: "every queue in the virtual host {}",
      "delete|purge queue|exchange|vhost|topic": "the messages routed through {}",
      "queues|exchanges|vhosts|streams delete|purge": "the messages routed through {}",
      "get ... ackmode=*_requeue_false": "the messages that it takes off the queue",
      "stream|str|s|topic|topics rm|del|delete|purge|rmm|trim-prefix|truncate": "the messages in {}",
      "server account purge": "every stream of the account {}",
      "consumer|con|c|group rm|del|delete": "the position of the consumer {}",
      "delete consumer-group|records": "the Kafka data of {}",
      "kv del|rm|purge": "the stored values in {}",
      "object|obj del|rm|delete": "the stored objects in {}",
      purge: "every task that waits in the queues",
    },
    examples: {
      match: ["rabbitmqctl -p shop purge_queue emails", "nats stream rm ORDERS -f", "celery -A shop purge -f"],
      pass: ["rabbitmqctl list_queues", "nats stream info purge"],
    },
  }),
];
