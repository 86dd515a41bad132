import type { Command, Effects } from "../kit.ts";
import { destroys, disrupts, listOf, literal, named, notes, show, textsOf, tool, words } from "../kit.ts";
import { contentsOf, inputOf } from "./input.ts";

/** Kinds that hold no data and that a controller, or the next deployment, makes again. */
const ROUTINE_KIND =
  /^(?:po|pods?|jobs?|rs|replicasets?|ev|events?|leases?|ep|endpoints|hpa|horizontalpodautoscalers?|csr|cm|configmaps?|(?:pipeline|task)runs?)(?:[./]|$)/i;
const MANIFEST_FLAGS = ["-f", "--filename", "-k", "--kustomize"];
const FINISHED = "*status.phase=Failed*|*status.phase==Failed*|*status.phase=Succeeded*|*status.phase==Succeeded*";

function removes(what: string, kinds: readonly string[], { has, value }: Command): Effects {
  const namespace = has("-A", "--all-namespaces") ? literal("every namespace") : value("-n", "--namespace");
  const where = namespace ? `${what} in ${show(namespace)}` : what;
  return kinds.length > 0 && kinds.every((kind) => ROUTINE_KIND.test(kind))
    ? notes(`removes ${where}`)
    : destroys(where);
}

function deletesManifests(command: Command): Effects {
  const files = command.values(...MANIFEST_FLAGS);
  const texts = files.flatMap((file) => (file.text === "-" ? inputOf(command) : contentsOf(command, [file])));
  const kinds = Array.from(texts.join("\n").matchAll(/^kind:[ \t]*["']?(\w+)/gm), ([, kind = ""]) => kind);
  const names = listOf(files.map((file) => (file.text === "-" ? "its input" : show(file))));
  return removes(`the resources of ${names}`, texts.length < files.length ? [] : kinds, command);
}

/** Either `KIND,KIND NAME...` or `KIND/NAME...`, or what another `kubectl get` lists. */
function deletesNamed(command: Command): Effects {
  const [first, ...names] = command.rest;
  if (!first) return undefined;
  if (command.has("--all", "-A", "--all-namespaces")) return removes(`all ${show(first)} resources`, [], command);
  if (first.text.includes("/")) return removes(listOf(command.rest.map(show)), textsOf(command.rest), command);
  const listing = first.from?.find(({ program }) => program === command.program);
  const kinds = listing
    ? textsOf(listing.args).filter((text) => /^(?:po|pods?|jobs?)$/.test(text))
    : first.text.split(",");
  return removes(named(`the ${show(first)} {}`, { ...command, rest: names }), kinds, command);
}

/** The clusters of kind, k3d and minikube are made for trying things, unless all of them go at once. */
const LOCAL_CLUSTER = notes("removes the local cluster {}");

export default [
  tool({
    names: ["kubectl", "k", "oc", "kubecolor", "microk8s.kubectl"],
    valueFlags:
      words(`-n --namespace --context --kubeconfig --cluster --user --as --token -s --server -o --output -f --filename
      -k --kustomize -l --selector --field-selector --grace-period --timeout --replicas`),
    id: "kubernetes.delete",
    summary: "Deleting a namespace, a volume claim or a workload takes its data or its service with it.",
    uses: {
      [`delete ${MANIFEST_FLAGS.join("|")}`]: deletesManifests,
      [`delete po|pod|pods --field-selector=${FINISHED}`]: notes("removes the pods that have finished"),
      delete: deletesNamed,
      "apply --prune": "the resources that the manifests no longer list",
      "replace --force": "the resources, before it makes them again",
      drain: disrupts("evicts every pod from the node {}"),
      "scale --replicas=0 --all": disrupts("stops every workload of a namespace"),
      "scale --replicas=0": notes("stops every pod of a workload"),
    },
    instead: { "apply|replace": "kubectl apply -f FILE" },
    examples: {
      match: ["kubectl --context live delete ns shop", "kubectl delete pods --all -n shop", "oc delete pvc/data-0"],
      pass: ["kubectl delete ns shop --dry-run=client", "kubectl auth can-i delete namespaces"],
    },
  }),
  tool({
    names: ["helm", "helmfile"],
    valueFlags: ["-n", "--namespace", "--kube-context", "-f", "-e"],
    id: "helm.uninstall",
    summary: "Uninstalling a release deletes its workloads and often its volume claims.",
    uses: {
      "uninstall|delete|del|un|destroy": "the resources of the release {}",
      rollback: notes("rolls a release back"),
    },
    examples: {
      match: ["helm -n shop uninstall postgres", "helmfile destroy"],
      pass: ["helm repo remove old", "helm plugin uninstall diff"],
    },
  }),
  tool({
    names: words("kind k3d minikube eksctl kops kubeadm talosctl microk8s argocd flux kapp istioctl nomad"),
    valueFlags: ["-n", "--name", "--namespace", "--region"],
    id: "cluster.delete",
    summary: "A deleted cluster or application takes its workloads and volumes with it.",
    uses: {
      "kind|k3d: delete cluster|clusters !--all|-A|-a": LOCAL_CLUSTER,
      "k3d: cluster delete !--all|-a": LOCAL_CLUSTER,
      "minikube: delete !--all": LOCAL_CLUSTER,
      "delete cluster|clusters": "the cluster {}",
      "cluster delete": "the cluster {}",
      "minikube: delete": "the cluster of every profile",
      "app|appset|proj delete|rm": "the resources of the application {}",
      "app sync --prune": "the resources that git no longer lists",
      "job stop --purge|-p": "the job and its history",
      "volume|namespace|var delete|purge": "the data of {}",
      delete: "the {}",
      uninstall: "the program's controllers and the resources that they manage",
      reset: "this node's cluster state and data",
    },
    examples: {
      match: ["eksctl delete cluster --name live", "argocd app delete shop", "flux delete kustomization apps"],
      pass: ["argocd app sync shop", "kind get clusters"],
    },
  }),
];
