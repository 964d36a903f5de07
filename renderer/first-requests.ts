/** A script of its own, so that the main process answers while the page is still loading the rest. */
import { request } from './ipc';

export const firstAnswers = Promise.all([request('workspace.info'), request('session.load')]);
