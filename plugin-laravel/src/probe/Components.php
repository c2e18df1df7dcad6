<?php

namespace Webscope\Probe;

use ReflectionClass;
use ReflectionMethod;

/** Livewire sends every action to one route, so the component and its method stand as the handler. */
final class Components
{
    private array $calls = [];
    private array $place = [];
    private ?object $first = null;

    public function __construct(private Places $places) {}

    public function hydrated(object $component): void
    {
        $this->first ??= $component;
    }

    public function called(object $component, string $method, array $arguments): void
    {
        // Filament runs each of its actions through two methods of its own.
        $action = match (true) {
            (bool) preg_match('/^mount\w*Action$/', $method), $method === '__dispatch' => $arguments[0] ?? null,
            (bool) preg_match('/^callMounted(\w*Action)$/', $method, $found) => self::lastName($component->{"mounted$found[1]s"} ?? $component->{"mounted$found[1]"} ?? null),
            default => null,
        };
        $this->calls[] = class_basename($component)."@$method".(is_string($action) ? "($action)" : '');
        $own = method_exists($component, $method) ? $this->places->ofCode(new ReflectionMethod($component, $method)) : [];
        $this->place = $own ?: $this->place ?: $this->places->ofCode(new ReflectionClass($component));
    }

    /** The attributes of the request's span; none for a request that is not Livewire's. */
    public function handler(): array
    {
        if ($this->calls) {
            return ['code.function.name' => implode(', ', array_slice(array_unique($this->calls), 0, 4))] + $this->place;
        }

        return $this->first
            ? ['code.function.name' => class_basename($this->first).'@render'] + $this->places->ofCode(new ReflectionClass($this->first))
            : [];
    }

    private static function lastName(mixed $mounted): mixed
    {
        $last = is_array($mounted) ? end($mounted) : $mounted;

        return is_array($last) ? $last['name'] ?? null : $last;
    }
}
