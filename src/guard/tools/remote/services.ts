import { tool, words } from "../kit.ts";
import { deletesResource } from "./resource-verbs.ts";

const JENKINS_DELETES = "delete-job|delete-node|delete-credentials|delete-builds|delete-view";

export default [
  tool({
    names:
      words(`stripe algolia ldcli flipt circleci sentry-cli newrelic datadog-ci pd sf sfdx shopify sanity contentful
      eas twilio auth0 appwrite cloudflared confluent pinecone cli53 dnscontrol argo cf`),
    id: "service.delete",
    summary: "Payment, search, monitoring, content and identity services keep no copy of what is deleted.",
    uses: { "indices|index clear": "every record of the index {}" },
    effect: deletesResource(),
    examples: {
      match: ["stripe customers delete cus_1", "algolia indices clear products", "sanity dataset delete production"],
      pass: ["stripe listen --events customer.deleted", "shopify theme list"],
    },
  }),
  tool({
    names: ["java", "jenkins-cli", "gitlab-runner"],
    valueFlags: ["-jar"],
    longSingleDash: true,
    id: "ci.delete",
    summary:
      "A deleted job loses its configuration and history, and a removed runner stops the pipelines that need it.",
    uses: {
      "gitlab-runner: unregister": "the registration of the runner {}",
      [`jenkins-cli: ${JENKINS_DELETES}`]: "the Jenkins item {}",
      [`${JENKINS_DELETES} -jar=*jenkins-cli*`]: "the Jenkins item {}",
    },
    examples: {
      match: ["java -jar jenkins-cli.jar -s https://ci.example.com delete-job deploy"],
      pass: ["java -jar app.jar delete-job", "gitlab-runner verify"],
    },
  }),
];
