package berth.product.container;

import static berth.product.container.Container.bean;

import berth.product.container.ejbjar.EntryProbe;
import jakarta.ejb.Singleton;
import jakarta.ejb.Stateful;
import jakarta.ejb.Stateless;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.CDI;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A public method of a deployed EJB. */
record BusinessMethod(Class<?> ejb, Method method) {
    /** Sorts them by name, because one call can change what the next does, and reflection has no fixed order. */
    static List<BusinessMethod> all() {
        return CDI.current().getBeanManager().getBeans(Object.class, Any.Literal.INSTANCE).stream()
                .<Class<?>>map(Bean::getBeanClass)
                .filter(type -> Stream.of(Stateless.class, Stateful.class, Singleton.class)
                        .anyMatch(type::isAnnotationPresent))
                .distinct()
                .flatMap(type -> Stream.of(type.getMethods())
                        .filter(method ->
                                method.getDeclaringClass() != Object.class && !Modifier.isStatic(method.getModifiers()))
                        .map(method -> new BusinessMethod(type, method)))
                .sorted(Comparator.comparing(BusinessMethod::name)
                        .thenComparing(each -> each.method().toString()))
                .toList();
    }

    /** Overloaded methods share a name. */
    String name() {
        return ejb.getSimpleName() + "." + method.getName();
    }

    boolean takes(Class<?> type) {
        return List.of(method.getParameterTypes()).contains(type);
    }

    /** Returns what the container does with a call by the present caller. The method itself does not run. */
    EntryProbe.Entry probe() {
        return EntryProbe.probe(() -> call(List.of()));
    }

    /** Gives each parameter the first of these values that suits it, and otherwise null, 0 or false. */
    void call(List<Object> values) {
        Object[] arguments = Stream.of(method.getParameterTypes())
                .map(type -> values.stream()
                        .filter(type::isInstance)
                        .findFirst()
                        .orElse(Array.get(Array.newInstance(type, 1), 0)))
                .toArray();
        try {
            method.invoke(bean(ejb), arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
