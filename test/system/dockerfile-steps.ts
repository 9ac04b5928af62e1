import { cpSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { userInfo } from 'node:os';
import { basename, join, matchesGlob, relative, resolve } from 'node:path';
import { ROOT, scratchFolder } from '../support/processes.js';
import { OUTSIDE_CHECKOUT, runner } from './outside-checkout.js';

const linesOf = (file) =>
  readFileSync(join(ROOT, file), 'utf8')
    .replaceAll('\\\n', '')
    .split('\n')
    .filter((line) => line.trim() !== '' && !line.startsWith('#'));

/** One stage of a build, with a scratch folder as its file system. Its methods are the Dockerfile's instructions. */
class Stage {
  readonly root = scratchFolder();
  folder = this.root;
  env;
  command;
  healthCheck;

  constructor(
    private readonly stages,
    nodeFolder,
  ) {
    const bin = join(this.root, 'usr/local/bin');
    mkdirSync(bin, { recursive: true });
    this.env = {
      PATH: [bin, join(nodeFolder, 'bin'), OUTSIDE_CHECKOUT.PATH].join(':'),
      npm_config_nodedir: nodeFolder,
    };
  }

  WORKDIR(path) {
    this.folder = resolve(this.folder, this.inside(path));
    mkdirSync(this.folder, { recursive: true });
  }

  ENV(text) {
    Object.assign(
      this.env,
      Object.fromEntries(
        this.inside(text)
          .split(' ')
          .map((pair) => pair.split('=')),
      ),
    );
  }

  COPY(text) {
    const [, stage, from, to] = /^(?:--from=(\w+) )?(\S+) (\S+)$/.exec(text);
    const source = join(stage ? this.stages.get(stage).root : ROOT, from);
    const target = resolve(this.folder, this.inside(to), statSync(source).isFile() ? basename(source) : '');
    const ignored = stage ? [] : linesOf('.dockerignore');
    const filter = (path) => !ignored.some((pattern) => matchesGlob(relative(ROOT, path), pattern));
    cpSync(source, target, { recursive: true, verbatimSymlinks: true, filter });
  }

  RUN(text) {
    // The image's own user does not exist here.
    const script = this.inside(text).replace('-o node', `-o ${userInfo().uid}`);
    return runner({ ...OUTSIDE_CHECKOUT, NODE_ENV: undefined, ...this.env })(this.folder, 'sh', '-c', script);
  }

  HEALTHCHECK(text) {
    this.healthCheck = JSON.parse(text.slice(text.indexOf('[')));
  }

  CMD(text) {
    this.command = JSON.parse(text);
  }

  /** Moves every absolute path in the text under the scratch folder. */
  private inside(text) {
    return text.replace(/(?<=^|[\s=])\//g, `${this.root}/`);
  }
}

/** They describe the container to an engine, and there is nothing to carry out. */
const FOR_AN_ENGINE = ['USER', 'VOLUME', 'EXPOSE'];

/** Carries out the Dockerfile with no engine, on the Node that is installed in a folder. Gives its last stage. */
export async function runDockerfile(nodeFolder) {
  const { stdout: version } = await runner({})(ROOT, join(nodeFolder, 'bin/node'), '--version');
  const stages = new Map();
  let stage;
  for (const line of linesOf('Dockerfile')) {
    const [, instruction, text] = /^(\w+) +(.*)$/.exec(line);
    if (instruction === 'FROM') {
      const [, major, name] = /^node:(\d+)\S*(?: AS (\w+))?$/.exec(text);
      expect(version, 'The Node that stands in for the image').toMatch(`v${major}.`);
      stage = new Stage(stages, nodeFolder);
      stages.set(name, stage);
    } else if (!FOR_AN_ENGINE.includes(instruction)) await stage[instruction](text);
  }
  return stage;
}
