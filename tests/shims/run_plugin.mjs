// Loads a plugin as opencode does, and plays the steps on standard input. Prints what came of each.
import { readFileSync } from "node:fs"

const { source, parents, steps } = JSON.parse(readFileSync(0, "utf8"))
const prompts = []
const session = {
  get: async ({ path }) => ({ data: { parentID: parents[path.id] } }),
  prompt: async ({ body }) => prompts.push(body),
}
const factories = Object.values(await import(source))
const [hooks] = await Promise.all(factories.map((factory) => factory({ client: { session }, directory: process.cwd() })))

const results = []
for (const [name, input, output] of steps) {
  const error = await hooks[name](input, output).then(() => null, (error) => error.message)
  results.push({ error, output, prompts: prompts.splice(0) })
}
console.log(JSON.stringify(results))
