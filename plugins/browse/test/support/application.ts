import { servePages } from '../../../../core/test/support/browser.ts';

const FORM = `<title>Apply</title><h1>Application</h1>
<form method="post" action="/submit" enctype="multipart/form-data">
  <section>
    <p><label>Full name <input name="name" required></label></p>
    <p><label>Password <input name="password" type="password"></label></p>
    <button type="button">Next</button>
  </section>
  <section hidden>
    <p><label>Country <select name="country"><option value=""></option><option value="es">Spain<option value="jp">Japan</select></label></p>
    <p><label><input type="radio" name="hours" value="full"> Full time</label> <label><input type="radio" name="hours" value="part"> Part time</label></p>
    <button type="button">Next</button>
  </section>
  <section hidden>
    <p><label>CV <input type="file" name="cv"></label></p>
    <p><label><input type="checkbox" name="agrees" required> I agree</label></p>
    <button>Send</button>
  </section>
</form>
<script>
  for (const next of document.querySelectorAll('[type=button]')) next.onclick = async () => {
    await fetch('/progress');
    next.parentElement.hidden = true;
    next.parentElement.nextElementSibling.hidden = false;
  };
</script>`;

/** A form of three steps. `applications` holds what reached the server. */
export async function serveApplication() {
  const applications = [];
  const site = await servePages({
    '/': FORM,
    async '/submit'(request, response, body) {
      const form = await new Response(body, {
        headers: { 'content-type': request.headers['content-type'] },
      }).formData();
      applications.push({ ...Object.fromEntries(form), cv: await form.get('cv').text() });
      response.setHeader('content-type', 'text/html');
      response.end('<title>Done</title>Thank you');
    },
  });
  return { ...site, applications };
}

export const APPLICATION = {
  name: 'Zoë <b> "Q"',
  password: 'tern-4471',
  country: 'jp',
  hours: 'part',
  agrees: 'on',
  cv: 'Ten years of rope making',
};

/** Fills it in as an agent does, by the refs in the text that `run(operation, arguments)` answers with. */
export async function apply(run, url, path) {
  let seen = await run('navigate', { url });
  const step = async (operation, pattern, rest) => {
    const ref = Number([...seen.matchAll(new RegExp(pattern, 'g'))].at(-1)[1]);
    seen += `\n${await run(operation, { ref, ...rest })}`;
  };
  await step('type', /Full name \[(\d+)/, { text: APPLICATION.name });
  await step('type', /Password \[(\d+)/, { text: APPLICATION.password });
  await step('click', /\[(\d+) Next/);
  await step('select', /Country \[(\d+)/, { value: 'Japan' });
  await step('click', /\[(\d+):○\] Part/);
  await step('click', /\[(\d+) Next/);
  await step('upload', /CV \[(\d+)/, { path });
  await step('click', /\[(\d+): \] I agree/);
  await step('click', /\[(\d+) Send/);
  return seen;
}
