// Runs the real ssh, logs the size of each message, and can break the connection at a chosen one.
//
// The rules file has {cut: {name, when, skip, stayDown}}. `when` is `before` the request is sent, `during` its work,
// or `after` the host has answered but before the answer arrives. With `stayDown`, later connections fail too.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { createInterface } from 'node:readline';

const [rulesFile, program, ...args] = process.argv.slice(2);
const { cut, down } = JSON.parse(fs.readFileSync(rulesFile, 'utf8'));
if (down) process.exit(255);

const ssh = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
ssh.on('close', (code) => process.exit(code ?? 255));
ssh.stdin.on('error', () => {});
process.on('exit', () => ssh.kill()).on('SIGTERM', () => process.exit(255));
const log = (name, line) =>
  fs.appendFileSync(`${rulesFile}.log`, `${JSON.stringify({ name, bytes: line.length + 1 })}\n`);

function breakOff() {
  fs.writeFileSync(rulesFile, JSON.stringify({ down: cut.stayDown }));
  log('cut', '');
  process.exit(255);
}

let [seen, doomed] = [0, undefined];
createInterface({ input: process.stdin })
  .on('close', () => ssh.stdin.end())
  .on('line', (line) => {
    const { id, name } = JSON.parse(line);
    if (cut && name === cut.name && seen++ === (cut.skip ?? 0)) doomed = id;
    if (doomed && id === doomed && cut.when === 'before') breakOff();
    log(name, line);
    ssh.stdin.write(`${line}\n`);
  });
createInterface({ input: ssh.stdout }).on('line', (line) => {
  const isAnswer = doomed && line.startsWith(`{"id":${doomed}`) && /^\{"id":\d+/.exec(line)[0] === `{"id":${doomed}`;
  if (isAnswer && (cut.when === 'during' || !line.includes('"progress":'))) breakOff();
  log(undefined, line);
  process.stdout.write(`${line}\n`);
});
