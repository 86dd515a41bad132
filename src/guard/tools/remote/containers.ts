import type { Command, Effects, Word } from "../kit.ts";
import { destroys, disrupts, named, notes, parseArguments, textsOf, tool, words } from "../kit.ts";
import { isTestName, settingOf, softenedIf, wasJustMade } from "./disposable.ts";

const ENGINES = ["docker", "podman", "nerdctl", "finch"];
const ENGINE_FLAGS = ["-H", "--host", "-c", "--context", "--config", "--log-level", "--filter"];

/** `$(docker ps -aq)`, with nothing to narrow it. */
function isWholeListing({ from = [] }: Word): boolean {
  const listing = from.find(({ program }) => ENGINES.includes(program));
  if (!listing || from.some(({ program }) => ["grep", "rg", "head"].includes(program))) return false;
  const { operands, values } = parseArguments(listing.args, { valueFlags: ["-f", "--filter", "--format"] });
  const narrows = values("-f", "--filter").some(({ text }) => !text.startsWith("status="));
  return /^(?:ps|images|(?:container|image) (?:ls|list|ps))$/.test(textsOf(operands).join(" ")) && !narrows;
}

const takesAll = ({ has, rest }: Command) => has("-a", "--all") || rest.some(isWholeListing);

function namesOnlyTrials(command: Command, maker: RegExp): boolean {
  return (
    command.rest.length > 0 && command.rest.every((name) => isTestName(name.text) || wasJustMade(command, name, maker))
  );
}

function removesContainers(command: Command): Effects {
  if (takesAll(command)) return destroys("the containers of every project on this machine, with the files inside them");
  return command.has("-v", "--volumes") && !namesOnlyTrials(command, /^\w+ (?:run|create) /)
    ? destroys(named("the anonymous volumes of the container {}", command))
    : notes(named("removes the container {}", command));
}

const removesVolumes = (command: Command) =>
  namesOnlyTrials(command, /^\w+ volume create/)
    ? notes(named("removes the test volume {}", command))
    : destroys(named("the volume {}", command));

const removesImages = (command: Command) =>
  takesAll(command)
    ? destroys("every image on this machine, pushed or not")
    : notes(named("removes the image {}", command));

const stops = (command: Command) =>
  takesAll(command) ? disrupts("stops the containers of every project on this machine") : undefined;

/** After `rm`, -f takes no file. */
const removesServices = ({ args }: Command) =>
  parseArguments(args).has("-v", "--volumes")
    ? destroys("the anonymous volumes of the project's containers")
    : undefined;

function isTestProject(command: Command): boolean {
  const files = command.values("-f", "--file");
  const isForTests = files.length > 0 && files.every(({ text }) => /[._-](?:tests?|e2e)\.ya?ml$/.test(text));
  return isForTests || isTestName(settingOf(command, "-p", "--project-name", "COMPOSE_PROJECT_NAME")?.text);
}

export default [
  tool({
    names: [...ENGINES, "docker-compose", "podman-compose", "sail"],
    valueFlags: [...ENGINE_FLAGS, ...words("-f --file -p --project-name --env-file --profile --rmi")],
    id: "compose.down-volumes",
    summary: "A project's volumes hold its databases and uploads.",
    uses: {
      "compose down -v|--volumes|--volume": "the project's Docker volumes",
      "*-compose|sail: down -v|--volumes|--volume": "the project's Docker volumes",
      "compose rm": removesServices,
      "*-compose|sail: rm": removesServices,
    },
    refine: softenedIf("in a test project", isTestProject),
    instead: { "... down": "docker compose down" },
    examples: {
      match: ["docker compose -f dev.yml down -v", "podman-compose down --volumes"],
      pass: ["docker compose down --remove-orphans", "docker compose run -v ./a:/a app down"],
    },
  }),
  tool({
    names: ENGINES,
    valueFlags: ENGINE_FLAGS,
    rules: [
      {
        id: "docker.remove-volumes",
        summary: "A volume is where a container keeps what must outlive it.",
        uses: {
          "volume rm|remove -a|--all": "every volume on this machine",
          "volume rm|remove": removesVolumes,
          "volume prune": "the volumes of every project whose containers are down",
          "system reset": "every container, image and volume on this machine",
          "machine rm|reset": "the virtual machine, with its containers and volumes",
        },
        examples: {
          match: ["docker volume rm shop_pgdata", "podman volume prune -f"],
          pass: ["docker volume inspect rm"],
        },
      },
      {
        id: "docker.prune",
        summary:
          "Pruning reaches every project on the machine, and a stopped container may hold the only copy of its data.",
        uses: {
          "system prune --volumes": "the stopped containers and unused volumes of every project on this machine",
          "system|container|pod prune --filter=label=*": notes("removes the stopped containers that have a label"),
          "system|container|pod prune":
            "the stopped containers of every project on this machine, with the files inside them",
          "image|builder|buildx|network prune": notes("removes unused images, networks or build cache"),
        },
        instead: { "system prune": "docker image prune && docker builder prune" },
        examples: {
          match: ["docker system prune -af --volumes", "docker container prune -f"],
          pass: ["docker system df"],
        },
      },
      {
        id: "docker.remove",
        summary: "Removing every container or image reaches the work of other projects.",
        uses: {
          rm: removesContainers,
          "container|pod rm|remove": removesContainers,
          rmi: removesImages,
          "image rm|remove": removesImages,
          "stop|kill": stops,
          "container stop|kill": stops,
          "stack rm|remove|down": "the running services of the stack {}",
          "service rm|remove": "the swarm service {}",
          "secret rm|remove": "the secret {}",
          "swarm leave": disrupts("takes this node out of its swarm"),
        },
        instead: { rm: "docker rm NAME", rmi: "docker image prune", "stop|kill": "docker stop NAME" },
        examples: {
          match: ["docker rm -f $(docker ps -aq)", "docker images -q | xargs docker rmi -f"],
          pass: ["docker run --rm alpine true", "docker stop web"],
        },
      },
    ],
  }),
];
