import { createServer } from 'node:http';
import { handle } from './app.js';
import { rebuild } from './catalog/search.js';
import { config, feeds } from './config.js';
import { open } from './db.js';
import { schedule } from './jobs/feeds.js';

open(config.journal);
rebuild();
feeds.forEach(schedule);
createServer(handle).listen(config.port);
