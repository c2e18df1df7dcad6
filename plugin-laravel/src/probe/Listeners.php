<?php

namespace Webscope\Probe;

use Closure;
use Illuminate\Contracts\Debug\ExceptionHandler;
use Illuminate\Database\Events\QueryExecuted;
use Illuminate\Database\QueryException;
use Illuminate\Foundation\Application;
use Illuminate\Foundation\Http\Events\RequestHandled;
use Illuminate\Http\Client\Events\RequestSending;
use Illuminate\Log\Events\MessageLogged;
use Illuminate\Mail\Events\MessageSending;
use Illuminate\Notifications\Events\NotificationSent;
use Illuminate\Queue\Events\JobProcessing;
use Illuminate\Queue\Events\JobQueued;
use Illuminate\Routing\Events\RouteMatched;
use Illuminate\Routing\Route;
use Illuminate\View\ViewException;
use ReflectionClass;
use ReflectionFunction;
use ReflectionMethod;
use Throwable;
use WeakMap;

/** Turns Laravel's events into spans. */
final class Listeners
{
    private const LIVEWIRE = 'Livewire\EventBus';
    private const MISSING = "/no such (table|column)|has no column|does(n't| not) exist|unknown column|invalid (column|object) name/i";
    /** So much of each end of a long statement is kept. */
    private const STATEMENT_END = 3000;
    private const ERROR_LEVELS = ['error', 'critical', 'alert', 'emergency'];

    private Components $components;
    private WeakMap $reported;
    private ?Route $route = null;
    private bool $missesSchema = false;
    private bool $isClosed = false;

    public function __construct(private Application $app, private Recording $recording, private Places $places)
    {
        $this->components = new Components($places);
        $this->reported = new WeakMap;
    }

    public function attach(): void
    {
        if (! $this->recording->open()) {
            return;
        }
        // Registered from a shutdown function, it runs after Laravel's own, which reports a fatal error.
        register_shutdown_function('register_shutdown_function', $this->safely(fn () => $this->close()));
        $listeners = [
            RouteMatched::class => fn ($event) => $this->route ??= $event->route,
            QueryExecuted::class => fn ($event) => $this->query($event),
            // An exception that becomes a 403, a 404 or a redirect is never reported.
            RequestHandled::class => fn ($event) => isset($event->response->exception) && $this->thrown($event->response->exception),
            MessageLogged::class => fn ($event) => $this->logged($event),
            JobQueued::class => fn ($event) => $this->job('queued', json_decode($event->payload ?? '[]', true), $event->job),
            JobProcessing::class => fn ($event) => $this->job('ran job', $event->job->payload(), $event->job),
            MessageSending::class => fn ($event) => $this->mail($event),
            NotificationSent::class => fn ($event) => $event->channel === 'mail' || $this->recording->effect('notified', class_basename($event->notification)),
            RequestSending::class => fn ($event) => $this->recording->effect('sent', $event->request->method().' '.preg_replace('~(?<=//)[^/]*@|[?#].*~', '', $event->request->url())),
        ];
        foreach ($listeners as $event => $listener) {
            $this->app['events']->listen($event, $this->safely($listener));
        }
        $this->app->afterResolving(ExceptionHandler::class, $this->safely(function ($handler) {
            $report = $this->safely(fn ($thrown) => $this->thrown($thrown));
            $handler->reportable(fn (Throwable $thrown) => $report($thrown));
        }));
        $this->app->booted($this->safely(function () {
            if ($this->app->bound(self::LIVEWIRE)) {
                $this->app[self::LIVEWIRE]->on('hydrate', $this->safely([$this->components, 'hydrated']));
                $this->app[self::LIVEWIRE]->on('call', $this->safely([$this->components, 'called']));
            }
        }));
    }

    /** It never throws, and returns nothing: a listener's result can stop an event. */
    private function safely(callable $listener): Closure
    {
        return function (...$arguments) use ($listener): void {
            try {
                $this->isClosed || $listener(...$arguments);
            } catch (Throwable) {
                // The request matters more than its trace.
            }
        };
    }

    private function query(QueryExecuted $event): void
    {
        $sql = strlen($event->sql) > 2 * self::STATEMENT_END
            ? substr($event->sql, 0, self::STATEMENT_END)."\n…\n".substr($event->sql, -self::STATEMENT_END)
            : $event->sql;
        $database = $event->connection->getDatabaseName();
        $this->recording->add($sql, (float) $event->time, function () use ($event, $sql, $database) {
            $attributes = [
                'db.query.text' => $sql,
                'db.system.name' => $event->connection->getDriverName(),
                'db.namespace' => $database,
                'webscope.connection' => $event->connectionName,
            ];
            foreach ($event->connection->prepareBindings(array_slice($event->bindings, 0, 100)) as $key => $value) {
                if (is_scalar($value) || $value === null) {
                    $attributes['db.query.parameter.'.ltrim($key, ':')] = Recording::clip((string) ($value ?? 'null'), 200);
                }
            }

            return $attributes;
        }, "$event->connectionName $database", strncasecmp($sql, 'select', 6) ? null : $event->bindings);
    }

    private function logged(MessageLogged $event): void
    {
        if (! in_array($event->level, self::ERROR_LEVELS)) {
            return;
        }
        $thrown = $event->context['exception'] ?? null;
        $thrown instanceof Throwable ? $this->thrown($thrown) : $this->recording->effect('logged error', (string) $event->message);
    }

    private function thrown(Throwable $thrown): void
    {
        // Each view around the failing one wraps the exception again.
        while (($thrown instanceof ViewException || class_basename($thrown) === 'ViewException') && $thrown->getPrevious()) {
            $thrown = $thrown->getPrevious();
        }
        if (isset($this->reported[$thrown])) {
            return;
        }
        $this->reported[$thrown] = true;
        $isQuery = $thrown instanceof QueryException;
        // Laravel's own message holds the statement with every bound value.
        $message = ($isQuery ? $thrown->getPrevious() : $thrown)->getMessage();
        $this->missesSchema = $this->missesSchema || ($isQuery && preg_match(self::MISSING, $message));
        $this->recording->exception($thrown, $message);
    }

    private function job(string $did, array $payload, mixed $job): void
    {
        $name = $payload['displayName'] ?? (is_object($job) ? $job::class : (string) $job);
        $this->recording->effect($did, class_basename($name), $payload['data']['command'] ?? null);
    }

    private function mail(MessageSending $event): void
    {
        $message = $event->message;
        $class = $event->data['__laravel_mailable'] ?? $event->data['__laravel_notification'] ?? null;
        $content = serialize([$message->getTo(), $message->getSubject(), $message->getHtmlBody(), $message->getTextBody()]);
        $this->recording->effect('mailed', $class ? class_basename($class) : "\"{$message->getSubject()}\"", $content);
    }

    private function close(): void
    {
        $this->isClosed = true;
        try {
            $this->recording->request = $this->components->handler() ?: $this->handler();
            $this->missesSchema && $this->findPendingMigrations();
        } finally {
            $this->recording->close();
        }
    }

    private function handler(): array
    {
        $uses = $this->route?->getAction('uses');
        if ($uses instanceof Closure) {
            return ['code.function.name' => 'Closure'] + $this->places->ofCode(new ReflectionFunction($uses));
        }
        if (! is_string($uses) || ! preg_match('/^([\w\\\\]+)@(\w+)$/', $uses, $found)) {
            return [];
        }
        [, $class, $method] = $found;
        $own = method_exists($class, $method) ? $this->places->ofCode(new ReflectionMethod($class, $method)) : [];

        return ['code.function.name' => class_basename($class).($method === '__invoke' ? '' : "@$method")]
            + ($own ?: $this->places->ofCode(new ReflectionClass($class)));
    }

    /** The usual cause of a missing table or column. */
    private function findPendingMigrations(): void
    {
        $migrator = $this->app['migrator'];
        $files = $migrator->getMigrationFiles([...$migrator->paths(), $this->app->databasePath('migrations')]);
        $done = $migrator->repositoryExists() ? $migrator->getRepository()->getRan() : [];
        foreach (array_slice(array_diff_key($files, array_flip($done)), 0, 5) as $name => $file) {
            $place = $this->places->ofFrame(['file' => $file, 'line' => 1]);
            $this->recording->finding('pending migration', $name, $place);
        }
    }
}
