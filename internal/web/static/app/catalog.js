// One scope's discovery, shared by the views.

import { ApiError } from '../api/client.js';
import { discover } from '../api/discovery.js';
import { discoverPast } from '../api/retired.js';

export class Catalog {
  /** @type {Map<string, import('../api/discovery.js').Resource>} */
  resources = new Map();

  /** @param {import('../api/client.js').Client} client */
  async refresh(client) {
    this.resources = await (client.options.at ? discoverPast(client) : discover(client));
    return this.resources;
  }

  /**
   * Finds a resource, and asks the server again before it gives up.
   * @param {import('../api/client.js').Client} client @param {string} id
   */
  async find(client, id) {
    const resource = this.resources.get(id) ?? (await this.refresh(client)).get(id);
    if (!resource) throw new ApiError(404, `no resource "${id}" is mirrored in this scope`);
    return resource;
  }

  /**
   * Returns the id of each object's resource, or '' for one that is no longer served.
   * @param {import('../api/client.js').Client} client @param {import('../api/client.js').KubeObject[]} objects
   */
  async idsOf(client, objects) {
    const lookUp = () => objects.map(({ apiVersion, kind }) => {
      const group = apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
      return [...this.resources.values()].find((resource) => resource.kind === kind && resource.group === group)?.id ?? '';
    });
    if (lookUp().includes('')) await this.refresh(client);
    return lookUp();
  }
}
