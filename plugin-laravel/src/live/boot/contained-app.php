<?php

// Keeps the app from doing, through Laravel's own services, what a rollback cannot undo.

/** Runs once the settings are loaded, and before any of the app's providers. */
function webscope_contain($app)
{
    $config = $app['config'];
    $replace = function ($group, $kept, $setting) use ($config) {
        $config[$group] = array_map(function ($entry) use ($kept, $setting) {
            return in_array($entry['driver'] ?? null, $kept, true) ? $entry : $setting;
        }, $config[$group] ?? []);
    };
    $replace('mail.mailers', [], ['transport' => 'array']);
    if ($config['mail.driver']) {
        $config['mail.driver'] = 'array';
    }
    $replace('queue.connections', ['database', 'sync'], ['driver' => 'webscope']);
    $replace('cache.stores', ['database'], ['driver' => 'array']);
    $replace('broadcasting.connections', [], ['driver' => 'null']);

    $app['events']->listen(Illuminate\Mail\Events\MessageSent::class, function () {
        WebscopePdo::$notes[] = 'Mail was not sent.';
    });
    $app['events']->listen(Illuminate\Cache\Events\CacheMissed::class, function () use ($config) {
        if ($config['cache.stores.'.$config['cache.default'].'.driver'] === 'array') {
            WebscopePdo::$notes[] = 'The cache was an empty one, not the app\'s.';
        }
    });
    $app->afterResolving('queue', Closure::fromCallable('webscope_drop_jobs'));
    $app->afterResolving(Illuminate\Http\Client\Factory::class, function ($http) {
        if (method_exists($http, 'preventStrayRequests')) {
            $http->preventStrayRequests();
        }
    });
    $app->extend('redis', function ($manager, $app) {
        return new class($app, 'phpredis', []) extends Illuminate\Redis\RedisManager {
            public function resolve($name = null)
            {
                throw new LogicException('tinker could not undo a command, and refuses to connect to Redis.');
            }
        };
    });
    if (interface_exists('League\Flysystem\FilesystemOperator')) {
        $app->extend('filesystem', function ($manager, $app) {
            return webscope_read_only_disks($app);
        });
    }
}

function webscope_drop_jobs($queues)
{
    $queues->extend('webscope', function () {
        return new class implements Illuminate\Queue\Connectors\ConnectorInterface {
            public function connect(array $config)
            {
                WebscopePdo::$notes[] = 'Queues outside the database were empty, and dropped their jobs.';

                return new Illuminate\Queue\NullQueue;
            }
        };
    });
}

function webscope_read_only_disks($app)
{
    return new class($app) extends Illuminate\Filesystem\FilesystemManager {
        protected function createFlysystem($adapter, array $config)
        {
            $prefixed = (function () {
                return $this->adapter;
            })->call(parent::createFlysystem($adapter, $config));

            return new class($prefixed, $config) extends League\Flysystem\Filesystem {
                public function write(...$arguments): void { $this->refuse('write', $arguments[0]); }
                public function writeStream(...$arguments): void { $this->refuse('writeStream', $arguments[0]); }
                public function delete(...$arguments): void { $this->refuse('delete', $arguments[0]); }
                public function deleteDirectory(...$arguments): void { $this->refuse('deleteDirectory', $arguments[0]); }
                public function createDirectory(...$arguments): void { $this->refuse('createDirectory', $arguments[0]); }
                public function move(...$arguments): void { $this->refuse('move', $arguments[0]); }
                public function copy(...$arguments): void { $this->refuse('copy', $arguments[0]); }
                public function setVisibility(...$arguments): void { $this->refuse('setVisibility', $arguments[0]); }

                private function refuse($change, $path)
                {
                    throw new LogicException("tinker could not undo it, and refuses to change a disk: $change $path.");
                }
            };
        }
    };
}
