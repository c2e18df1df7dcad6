import type { Protocol } from 'devtools-protocol';
import type { Credentials } from '../../../api/context.ts';
import type { Session } from '../connection.ts';

/** What a tab may do to get into a site. */
export interface Access {
  hasCredentials(): boolean;
  /** For the HTTP authentication of this origin. */
  credentialsFor(origin: string): Credentials | undefined;
  /** Whether this host's certificate is accepted though it is not valid. */
  needsNoCertificate(hostname: string): Promise<boolean>;
}

/** Answers what Chrome would ask its user before it shows a site: a password, or whether to trust a certificate. */
export class Gatekeeper {
  /** The last certificate that was turned down, and the address that showed it. */
  refusedCertificate?: { url: string; error: string };
  readonly #answered = new Set<string>();

  constructor(private readonly access: Access) {}

  watchCertificates(session: Session): Promise<unknown> {
    session.on('Security.certificateError', async ({ eventId, errorType, requestURL: url }) => {
      const accepts = await this.access.needsNoCertificate(new URL(url).hostname);
      if (!accepts) this.refusedCertificate = { url, error: errorType.replace('net::', '') };
      session.post('Security.handleCertificateError', { eventId, action: accepts ? 'continue' : 'cancel' });
    });
    // Its successor, setIgnoreCertificateErrors, cannot tell one host from another.
    return Promise.allSettled([
      session.send('Security.enable'),
      session.send('Security.setOverrideCertificateErrors', { override: true }),
    ]);
  }

  watchChallenges(session: Session): void {
    session.on('Fetch.authRequired', (event) =>
      session.post('Fetch.continueWithAuth', {
        requestId: event.requestId,
        authChallengeResponse: this.#answer(event),
      }),
    );
  }

  #answer({ requestId, authChallenge }: Protocol.Fetch.AuthRequiredEvent): Protocol.Fetch.AuthChallengeResponse {
    if (authChallenge.source === 'Proxy') return { response: 'Default' };
    // A request that is challenged again has had a wrong password.
    const credentials = this.#answered.has(requestId) ? undefined : this.access.credentialsFor(authChallenge.origin);
    if (!credentials) return { response: 'CancelAuth' };
    this.#answered.add(requestId);
    return { response: 'ProvideCredentials', username: credentials.user, password: credentials.password };
  }
}
